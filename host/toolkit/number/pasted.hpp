#pragma once

#include <string>
#include <string_view>

namespace isoforge {

// Text as pasted from Python, Sage, Magma, LaTeX or a PDF, in the ASCII that Expression parses: typeset
// operators and exponents are rewritten, and comments and outer spaces are dropped.
std::string plain_text(std::string_view pasted);

// The same, without a "p =" before it or the punctuation after it.
std::string plain_expression(std::string_view pasted);

std::string_view trimmed(std::string_view text);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
inline bool is_word_character(char c) { return is_digit(c) || is_letter(c) || c == '_'; }

}  // namespace isoforge
