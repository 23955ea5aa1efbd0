#pragma once

#include <string>
#include <string_view>

namespace isoforge {

// An expression as pasted from Python, LaTeX or a PDF, in the ASCII that Expression parses: typeset operators
// and exponents are rewritten, and a "p =" before it and the punctuation after it are dropped.
std::string plain_expression(std::string_view pasted);

inline bool is_word_character(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

}  // namespace isoforge
