#include "host/toolkit/number/compound.hpp"

#include <algorithm>
#include <array>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"

namespace isoforge {
namespace {

using Pieces = std::vector<std::string_view>;

int depth_change(char c) {
    return c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
}

std::string_view unquoted(std::string_view text) {
    const bool is_quoted = text.size() > 1 && text.find_first_of("\"'") == 0 && text.back() == text.front();
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_plain_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

// 353-479 may be meant as a range. 2^64-1 is not.
void refuse_dash_for_colon(std::string_view text) {
    const Pieces ends = split_outside_brackets(text, "-");
    if (ends.size() != 2 || ends[0].empty() || !is_word_character(ends[0].back()) ||
        find_preset(text) != nullptr || !Expression(text).variables().empty())
        return;
    const Integer difference = parse_integer(text);
    if (difference > 0 && !std::ranges::all_of(ends, is_plain_number)) return;
    const std::string remedy =
        difference > 0 ? fmt::format("{:.30}:{:.30}, or {:.30}", ends[1], ends[0], difference.get_str())
                       : fmt::format("{:.30}:{:.30}", ends[0], ends[1]);
    throw InputError("{} could be a range or a difference; write LO:HI, as {}", excerpt(text), remedy);
}

}  // namespace

Pieces split_outside_brackets(std::string_view text, std::string_view separator) {
    Pieces pieces;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += depth_change(text[at]);
        if (depth != 0 || at < start || !text.substr(at).starts_with(separator)) continue;
        pieces.push_back(trimmed(text.substr(start, at - start)));
        start = at + separator.size();
    }
    pieces.push_back(trimmed(text.substr(start)));
    return pieces;
}

std::string_view unbracketed(std::string_view text) {
    int depth = 0;
    const auto closing = std::ranges::find_if(text, [&](char c) { return (depth += depth_change(c)) <= 0; });
    if (text.size() < 2 || closing != text.end() - 1) return text;
    const std::string_view pair = text.front() == '(' ? "()" : text.front() == '[' ? "[]" : "{}";
    return text.back() == pair.back() ? trimmed(text.substr(1, text.size() - 2)) : text;
}

std::optional<std::vector<std::string>> split_list(std::string_view text) {
    if (text.find_first_of(",[") == text.npos) return std::nullopt;
    const std::string plain = plain_expression(text);
    const std::string_view inner = unbracketed(plain);
    Pieces entries = split_outside_brackets(inner, ",");
    const bool is_square = inner.size() < plain.size() && plain.front() == '[';
    if (entries.size() == 1 && !is_square) return std::nullopt;
    if (entries.back().empty()) entries.pop_back();
    std::ranges::transform(entries, entries.begin(), unquoted);
    return std::vector<std::string>(entries.begin(), entries.end());
}

std::vector<std::string> split_numbers(std::string_view text) {
    std::string plain = plain_expression(text);
    std::ranges::replace(plain, ';', ',');
    const auto is_operator = [](char c) {
        return std::string_view("+-*/^<").find(c) != std::string_view::npos;
    };
    std::vector<std::string> numbers;
    for (const std::string_view entry : split_outside_brackets(unbracketed(plain), ",")) {
        // A space beside an operator is within a number.
        std::vector<std::string> words;
        for (const std::string_view word : split_outside_brackets(entry, " ")) {
            if (word.empty()) continue;
            if (words.empty() || !(is_operator(words.back().back()) || is_operator(word.front())))
                words.emplace_back();
            words.back() += word;
        }
        numbers.insert(numbers.end(), words.begin(), words.end());
    }
    return numbers;
}

RangeTexts split_progression(std::string_view text) {
    const std::string plain = plain_expression(text);
    const bool is_python = plain.starts_with("range(");
    const std::string_view inner = unbracketed(std::string_view(plain).substr(is_python ? 5 : 0));
    Pieces parts = split_outside_brackets(inner, is_python                        ? ","
                                                 : inner.find("..") != inner.npos ? ".."
                                                                                  : ":");
    if (const Pieces by = split_outside_brackets(parts.back(), " by "); by.size() == 2) {
        parts.back() = by[0];
        parts.push_back(by[1]);
    }
    if (parts.size() > 3 || std::ranges::count(parts, "") > 0)
        throw InputError("the range {} is empty at one end, or has too many parts; write LO:HI",
                         excerpt(text));
    if (parts.size() == 1 && !is_python) {
        if (split_outside_brackets(inner, ",").size() > 1)
            throw InputError("{} could be a range or a list; write LO:HI", excerpt(text));
        refuse_dash_for_colon(plain.starts_with('[') ? inner : plain);
    }
    if (parts.size() == 1) parts.insert(parts.begin(), is_python ? "0" : std::string_view(parts[0]));
    return {std::string(parts[0]), std::string(parts[1]), std::string(parts.size() == 3 ? parts[2] : "1"),
            is_python};
}

IntegerRange parse_progression(std::string_view text) {
    const auto [first, last, step, excludes_last] = split_progression(text);
    return {parse_integer(first), parse_integer(last) - (excludes_last ? 1 : 0), parse_integer(step)};
}

std::optional<Gaussian> parse_gaussian(std::string_view text) {
    const bool is_hex =
        text.starts_with("0x") && text.find_first_not_of("0123456789abcdefABCDEF", 2) == text.npos;
    if (is_hex || is_plain_number(text) || find_preset(text) != nullptr) return std::nullopt;
    const Expression expression(text);
    if (expression.variables().empty()) return std::nullopt;
    for (const std::string& name : expression.variables()) {
        if (name == "i" || name == "I") continue;
        throw InputError(
            "cannot read {}: {} is not a number (hex needs 0x), and Fp2 is written a + b*i, with i^2 = -1",
            excerpt(text), excerpt(name));
    }
    if (!expression.is_linear()) throw InputError("{} is not of the form a + b*i", excerpt(text));
    const Integer real = expression.evaluate(std::array<Integer, 2>{0, 0});
    return Gaussian{real, expression.evaluate(std::array<Integer, 2>{1, 1}) - real};
}

}  // namespace isoforge
