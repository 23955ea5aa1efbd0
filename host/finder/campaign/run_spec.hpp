#pragma once

#include "host/finder/cheapest/goal.hpp"
#include "host/finder/driver/bytes.hpp"
#include "host/finder/hunt/goal.hpp"
#include "host/finder/search/positions.hpp"

namespace isoforge::campaign {

using driver::ByteReader;
using driver::ByteWriter;
using search::Shard;

// All that decides which hits a run finds.
struct RunSpec {
    enum Kind { search, hunt, cheapest };

    Kind kind = search;
    hunt::Goal goal;         // a search has the default one for its space
    std::uint64_t seed = 0;  // of a hunt
    Shard shard;             // of a search, or of one for the cheapest primes
    hunt::Sampling sampling = hunt::Sampling::divisors;
    cheapest::TwoPowers two_powers = {};

    static RunSpec search_of(search::Space space, Shard shard = {});
    static RunSpec hunt_of(hunt::Goal goal, std::uint64_t seed, hunt::Sampling sampling);

    static RunSpec cheapest_of(cheapest::PrimeGoal goal, Shard shard);
    cheapest::PrimeGoal prime_goal() const { return {goal.space, two_powers}; }

    bool operator==(const RunSpec&) const = default;

    // "shard 3/8 of a search of 19-smooth odd numbers, of 353 to 479 bits, for a zero 32-bit word".
    std::string description() const;

    // The oldest format of a run directory that holds it, so that older releases open all that they can.
    unsigned format() const { return kind == cheapest || sampling == hunt::Sampling::fractions ? 2 : 1; }

    void write(ByteWriter& out) const;
    static RunSpec read(ByteReader& in);
};

}  // namespace isoforge::campaign
