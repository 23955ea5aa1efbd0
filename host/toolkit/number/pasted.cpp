#include "host/toolkit/number/pasted.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace isoforge {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr auto spellings = std::to_array<Spelling>({
    {"**", "^"}, {"ˆ", "^"}, {"∧", "^"},
    {"·", "*"}, {"⋅", "*"}, {"∙", "*"}, {"×", "*"}, {"∗", "*"}, {"\u2062", "*"},
    {"−", "-"}, {"–", "-"}, {"—", "-"}, {"‐", "-"}, {"\u2011", "-"}, {"\u2012", "-"},
    {":=", "="}, {"≔", "="}, {"&=", "="}, {"…", "..."}, {"ℓ", "l"},
    {"≤", "<="}, {"⩽", "<="}, {"≥", ">="}, {"⩾", ">="}, {"≠", "!="}, {"≡", "=="}, {"∣", "|"}, {"∈", " in "},
    {"⌈", " ceil("}, {"⌉", ")"}, {"⌊", " floor("}, {"⌋", ")"}, {"₂", "_2"},
    {"\t", " "}, {"\r", " "}, {"\n", " "}, {"\u00a0", " "}, {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "},
    {"\u2009", " "}, {"\u200a", " "}, {"\u202f", " "}, {"\u3000", " "},
    {"\\\r\n", ""}, {"\\\n", ""}, {"\u200b", ""}, {"\u2060", ""}, {"\ufeff", ""},
    // LaTeX. Of two commands that start alike, the longer is first.
    {"\\cdots", "..."}, {"\\ldots", "..."}, {"\\dots", "..."}, {"\\cdot", "*"}, {"\\times", "*"}, {"\\ast", "*"},
    {"\\coloneqq", "="}, {"\\dfrac", "\\frac"}, {"\\tfrac", "\\frac"}, {"\\#", "#"}, {"\\{", "{"}, {"\\}", "}"},
    {"$", " "}, {"\\(", " "}, {"\\)", " "}, {"\\[", " "}, {"\\]", " "}, {"\\\\", " "},
    {"\\,", " "}, {"\\;", " "}, {"\\:", " "}, {"\\ ", " "}, {"\\quad", " "}, {"\\!", ""},
    {"\\left", ""}, {"\\right", ""}, {"\\bigl", ""}, {"\\bigr", ""}, {"\\big", ""}, {"\\Bigl", ""}, {"\\Bigr", ""}, {"\\Big", ""},
    {"\\mathrm", ""}, {"\\mathtt", ""}, {"\\mathsf", ""}, {"\\texttt", ""}, {"\\text", ""},
    {"\\leq", "<="}, {"\\le", "<="}, {"\\geq", ">="}, {"\\ge", ">="}, {"\\neq", "!="}, {"\\ne", "!="}, {"\\equiv", "=="},
    {"\\pmod", " mod "}, {"\\bmod", " mod "}, {"\\mod", " mod "}, {"\\mid", "|"}, {"\\in", " in "}, {"\\ell", " l"},
    {"\\lceil", " ceil("}, {"\\rceil", ")"}, {"\\lfloor", " floor("}, {"\\rfloor", ")"}, {"\\gcd", " gcd"}, {"\\log", " log"},
});
// clang-format on

constexpr auto superscripts =
    std::to_array<std::string_view>({"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});

// Removes a run of superscript digits from the front of `text`, and returns them as plain ones.
std::string take_superscript(std::string_view& text) {
    std::string digits;
    while (true) {
        const auto* digit = std::ranges::find_if(superscripts, [&](auto s) { return text.starts_with(s); });
        if (digit == superscripts.end()) return digits;
        digits += static_cast<char>('0' + (digit - superscripts.begin()));
        text.remove_prefix(digit->size());
    }
}

// The word in the braces that start `text`, as in e_{A}.
std::string_view subscript(std::string_view text) {
    if (!text.starts_with('{')) return {};
    const auto* end = std::find_if_not(text.begin() + 1, text.end(), is_word_character);
    return end != text.end() && *end == '}' ? std::string_view(text.begin() + 1, end) : "";
}

// The length of the comment that starts `text`, if one does. 373# is a primorial and 7 // 2 a quotient, so it
// matters what stands before the mark. A # that an operator follows is left for the parser to ask about.
std::size_t comment_length(std::string_view before, std::string_view text) {
    if (!text.starts_with('#') && !text.starts_with("//")) return 0;
    const std::size_t last = before.find_last_not_of(' ');
    if (last != before.npos && before[last] != ';') {
        if (text.front() == '/' || !before.ends_with(' ')) return 0;
        const std::string_view remark = trimmed(text.substr(1));
        const auto signs = {"+", "-", "*", "/", "^", ")", "\\", "−", "·", "×"};
        if (remark.empty() || std::ranges::any_of(signs, [&](auto sign) { return remark.starts_with(sign); }))
            return 0;
    }
    return std::min(text.find_first_of("\r\n"), text.size());
}

// Such as p, p751, p', p_{751} or p(x).
bool is_name(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, [](char c) {
        return is_word_character(c) || (c & 0x80) != 0 ||
               std::string_view("{}(,)' ").find(c) != std::string_view::npos;
    });
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string plain_text(std::string_view pasted) {
    std::string result;
    while (!pasted.empty()) {
        const std::size_t word = std::ranges::find_if_not(pasted, is_word_character) - pasted.begin();
        result += pasted.substr(0, word);
        pasted.remove_prefix(word);
        if (pasted.empty()) break;

        const char next = pasted.front();
        if (const std::string_view index = result.ends_with('_') ? subscript(pasted) : ""; !index.empty()) {
            result += index;
            pasted.remove_prefix(index.size() + 2);
            continue;
        }
        const auto* spelling = std::ranges::find_if(
            spellings, [&](auto s) { return s.first.front() == next && pasted.starts_with(s.first); });
        if (spelling != spellings.end()) {
            result += spelling->second;
            pasted.remove_prefix(spelling->first.size());
        } else if (const std::size_t comment = comment_length(result, pasted)) {
            result += ' ';
            pasted.remove_prefix(comment);
        } else if (const std::string exponent = take_superscript(pasted); !exponent.empty()) {
            result += "^{" + exponent + "}";
        } else {
            result += next;
            pasted.remove_prefix(1);
        }
    }
    return std::string(trimmed(result));
}

std::string plain_expression(std::string_view pasted) {
    const std::string plain = plain_text(pasted);
    std::string_view text = plain;
    if (const std::size_t sign = text.find('='); sign != text.npos && is_name(text.substr(0, sign)))
        text.remove_prefix(sign + 1);
    // One mark only: "1234..." is a number cut short.
    if (text.ends_with('.') || text.ends_with(',') || text.ends_with(';')) text.remove_suffix(1);
    return std::string(trimmed(text));
}

}  // namespace isoforge
