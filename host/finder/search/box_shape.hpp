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
    unsigned width;         // exponents in the region
    Size weight;            // of the prime
    unsigned divisors = 1;  // exponents that one corner settles
    unsigned shorts = 1;    // corners in a group
    unsigned longs = 1;     // groups that one anchor settles

    unsigned side() const { return divisors * shorts * longs; }
    unsigned anchors() const { return (width + side() - 1) / side(); }
};

// What a back end pays, for each word, in units of one multiplier's test.
struct SieveCosts {
    double anchor;
    double survivor;
    double euclid;  // a run of Euclid's algorithm
};

// What the choice of a shape depends on, besides the axes.
struct SieveJob {
    Size room;       // the weight that the region's least member may gain
    Size window;     // from the least size of m to the greatest
    bool is_lifted;  // the first axis has no weight, and takes up what length the others leave
    unsigned words, word_bits;
    SieveCosts costs;
};

// For each product of the axes that fits the room. A lifted axis is no part of those.
struct SieveForecast {
    double anchors, cost;
};

// Sets the sides that make a region cheapest to sieve.
SieveForecast shape_boxes(std::span<Axis> axes, const SieveJob& job);

}  // namespace isoforge::search
