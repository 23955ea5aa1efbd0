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
    {"·", "*"}, {"⋅", "*"}, {"∙", "*"}, {"×", "*"}, {"∗", "*"}, {"\u2062", "*"}, {"\\cdot", "*"}, {"\\times", "*"},
    {"//", "/"},
    {"−", "-"}, {"–", "-"}, {"‐", "-"},
    {":=", "="},
    {"\t", " "}, {"\r", " "}, {"\n", " "}, {"\u00a0", " "}, {"\u2009", " "}, {"\u202f", " "}, {"\\,", " "}, {"$", " "},
    {"\\\r\n", ""}, {"\\\n", ""}, {"\u200b", ""}, {"\ufeff", ""}, {"\\left", ""}, {"\\right", ""},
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

std::string respelled(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t word = std::ranges::find_if_not(text, is_word_character) - text.begin();
        const auto* spelling =
            std::ranges::find_if(spellings, [&](auto s) { return text.starts_with(s.first); });
        if (word > 0) {
            result += text.substr(0, word);
            text.remove_prefix(word);
        } else if (spelling != spellings.end()) {
            result += spelling->second;
            text.remove_prefix(spelling->first.size());
        } else if (const std::string exponent = take_superscript(text); !exponent.empty()) {
            result += "^{" + exponent + "}";
        } else {
            result += text.front();
            text.remove_prefix(1);
        }
    }
    return result;
}

// Such as p, p751 or p_{751}.
bool is_name(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string_view::npos && text[first] > '9' && std::ranges::all_of(text, [](char c) {
               return is_word_character(c) || c == '{' || c == '}' || c == ' ';
           });
}

}  // namespace

std::string plain_expression(std::string_view pasted) {
    std::string text = respelled(pasted);
    if (const std::size_t sign = text.find('='); sign != std::string::npos && is_name({text.data(), sign}))
        text.erase(0, sign + 1);
    text.erase(text.find_last_not_of(' ') + 1);
    // One mark only: "1234..." is a number cut short.
    if (text.ends_with('.') || text.ends_with(',') || text.ends_with(';')) text.pop_back();
    return text;
}

}  // namespace isoforge
