#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {

// A prime whose exponent varies in a region, and how the sieve's boxes divide its range.
struct Axis {
    std::size_t index;  // among the primes of the space
    std::uint32_t prime;
    unsigned width;            // exponents in the region
    unsigned divisors = 1;     // exponents that one corner settles
    unsigned multipliers = 1;  // corners that one anchor settles

    unsigned side() const { return divisors * multipliers; }
    unsigned anchors() const { return (width + side() - 1) / side(); }
};

// What a back end pays, for each word, in units of one multiplier's test.
struct SieveCosts {
    double anchor;
    double survivor;
};

// Sets the sides that make a region cheapest to sieve, where its least member may grow by `room` bits.
// Returns about how many anchors there are to a number.
double shape_boxes(std::span<Axis> axes, double room, unsigned word_bits, SieveCosts costs);

}  // namespace isoforge::search
