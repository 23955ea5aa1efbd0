#pragma once

#include <optional>
#include <string>

#include "host/finder/search/estimate.hpp"

namespace isoforge::hunt {

// What a hunt looks for: numbers of a space with a run of adjacent zero words, or with a lowest word of 1.
struct Goal {
    static constexpr unsigned most_zero_bits = 96;

    search::Space space;
    unsigned zero_words = 1;
    bool unit_word = false;
    std::optional<unsigned> two_power;  // keeps the m that make 2^x * m - 1 prime

    bool operator==(const Goal&) const = default;

    unsigned zero_bits() const { return zero_words * space.word_bits; }

    // Checks the length, the required factor and the words exactly, but not the primality.
    bool is_met_by(const Integer& m) const;

    // The share of such m that give a prime, or 1 without two_power.
    double prime_share() const;

    // For people, without the space: "a zero 64-bit word and 2^384*m - 1 prime".
    std::string description() const;
};

// How zero words are hunted: by waiting for a small word, or by making one with a continued fraction.
enum class Sampling { divisors, fractions };

// How many hits the whole space should hold, before the test of primality.
double expected_hits(const Goal& goal, const search::Estimator& estimator);

// Throws InputError for a goal past the limits, or one that its space is too small to meet.
void check_feasible(const Goal& goal, const search::Estimator& estimator);

}  // namespace isoforge::hunt
