// Values that are written as several numbers: lists, ranges and elements of Fp2. These throw InputError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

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

// Not reduced, and of either sign.
struct Gaussian {
    Integer real, imaginary;
};

// An element of Fp2 as Sage prints it: 37006*i + 60295. Nothing for a number without i.
std::optional<Gaussian> parse_gaussian(std::string_view text);

}  // namespace isoforge
