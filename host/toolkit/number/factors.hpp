#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/toolkit/number/primes.hpp"

namespace isoforge {

struct FactorPower {
    std::uint64_t prime;
    unsigned exponent;
};

// A positive number, factored as far as is known.
struct Factors {
    std::vector<FactorPower> powers;  // ascending, with no zero exponent
    Integer rest = 1;                 // what could not be factored

    static Factors of(std::span<const std::uint32_t> primes, std::span<const std::uint16_t> exponents);

    bool complete() const { return rest == 1; }
    Integer value() const;
    Integer factored_part() const;

    // As an expression: "3^154*5^5*43".
    std::string to_string() const;

    // The same for people, with a long run of primes as a primorial: "2*primorial(1289)/149".
    std::string to_short_string() const;
};

// Divides n > 0 by `prime` as often as it goes, and returns how often.
unsigned remove_factor(Integer& n, std::uint64_t prime);

// Trial division in full takes longer than finding a prime of a few hundred bits.
enum class Factoring {
    quick,     // trial division up to quick_division_bound
    thorough,  // up to trial_division_bound, and whatever fits in 64 bits is split
};

// Factors n > 0 into primes below 2^64, as far as trial division, roots of perfect powers and the common
// factors with `hints` go. `thorough` finds every prime that `quick` does.
Factors factor(Integer n, std::span<const Integer> hints = {}, Factoring effort = Factoring::thorough);

// The primes of n > 0 up to a bound of at most trial_division_bound, and no others.
Factors factor_up_to(Integer n, std::uint32_t bound);

}  // namespace isoforge
