#pragma once

#include "host/finder/moduli/ranking.hpp"
#include "host/finder/search/space.hpp"

namespace isoforge::cheapest {

// The values of x: first, first + step, and so on up to last.
struct TwoPowers {
    unsigned first = 0, last = 0, step = 1;

    bool operator==(const TwoPowers&) const = default;
};

// The primes 2^x * m - 1 whose m has a zero word.
struct PrimeGoal {
    search::Space space;  // over as many of the odd primes as a space holds
    TwoPowers two_powers;

    // The least prime that the space lacks. A search ends before m could afford it.
    static constexpr std::uint32_t prime_beyond = 1627;

    bool operator==(const PrimeGoal&) const = default;

    // Whether m has no room for that prime anyway.
    bool has_every_prime() const;

    // "primes 2^384*m - 1 with m of 374 to 382 bits and a zero 32-bit word".
    std::string description() const;
};

// With `aligned`, x is a multiple of the word size. Throws InputError, naming the value that is wrong.
PrimeGoal make_goal(moduli::Range bits, moduli::Range two_power, bool aligned, unsigned word_bits,
                    const Integer& multiple_of = 1);

// How many primes are wanted, and the cost beyond which none is.
struct PrimeLimits {
    static constexpr std::size_t most_primes = 10'000;
    static constexpr unsigned any_cost = INT32_MAX;

    std::size_t top = 1;
    unsigned cost = any_cost;
};

}  // namespace isoforge::cheapest
