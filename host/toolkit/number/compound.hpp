// Values that are written as several numbers: lists, ranges and elements of Fp2. These throw InputError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// The pieces between those separators that stand outside all brackets, trimmed.
std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separator);

// Without the brackets, if one pair holds all of it.
std::string_view unbracketed(std::string_view text);

// The entries of 1,2 or [1, 2] or (1, 2), without their quotes. They may be lists in turn. Nothing for one
// value, whatever commas it has: pow(2,127)-1.
std::optional<std::vector<std::string>> split_list(std::string_view text);

// The expressions in what must be a flat list, so that semicolons and spaces may separate them too.
std::vector<std::string> split_numbers(std::string_view text);

// Both ends are included.
struct IntegerRange {
    Integer first, last, step = 1;
};

// LO:HI[:STEP], Magma's [LO..HI by STEP], Python's range(LO, END[, STEP]), or one number.
IntegerRange parse_progression(std::string_view text);

// The three expressions of such a range, which may have variables.
struct RangeTexts {
    std::string first, last, step = "1";
    bool excludes_last = false;
};
RangeTexts split_progression(std::string_view text);

// Not reduced, and of either sign.
struct Gaussian {
    Integer real, imaginary;
};

// An element of Fp2 as Sage prints it: 37006*i + 60295. Nothing for a number without i.
std::optional<Gaussian> parse_gaussian(std::string_view text);

}  // namespace isoforge
