#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

struct PrimePower {
    std::uint64_t prime;
    unsigned exponent;
};

// A positive number, factored as far as is known.
struct Factors {
    std::vector<PrimePower> powers;  // ascending, with no zero exponent
    Integer rest = 1;                // what could not be factored

    static Factors of(std::span<const std::uint32_t> primes, std::span<const std::uint16_t> exponents);

    bool complete() const { return rest == 1; }
    Integer value() const;

    // As an expression: "3^154*5^5*43".
    std::string to_string() const;
};

// Divides n > 0 by `prime` as often as it goes, and returns how often.
unsigned remove_factor(Integer& n, std::uint64_t prime);

inline constexpr std::uint32_t trial_division_bound = 1 << 20;

// Factors n > 0 by the primes among `hints`, and by trial division up to `bound`, which is at most
// trial_division_bound. One last prime below 2^64 counts too.
Factors factor(Integer n, std::span<const std::uint64_t> hints = {},
               std::uint32_t bound = trial_division_bound);

}  // namespace isoforge
