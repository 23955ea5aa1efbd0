#pragma once

#include "host/finder/campaign/bytes.hpp"
#include "host/finder/hunt/goal.hpp"

namespace isoforge::campaign {

struct Shard {
    static constexpr unsigned most = 1'000'000;

    unsigned index = 1;  // from 1 to count
    unsigned count = 1;

    bool operator==(const Shard&) const = default;
};

// All that decides which hits a run finds.
struct Job {
    enum Kind { search, hunt };

    Kind kind = search;
    hunt::Goal goal;         // a search has the default one for its space
    std::uint64_t seed = 0;  // of a hunt
    Shard shard;             // of a search

    static Job search_of(search::Space space, Shard shard = {});
    static Job hunt_of(hunt::Goal goal, std::uint64_t seed);

    bool operator==(const Job&) const = default;

    // "shard 3/8 of a search of 19-smooth odd numbers, of 353 to 479 bits, for a zero 32-bit word".
    std::string description() const;

    void write(ByteWriter& out) const;
    static Job read(ByteReader& in);
};

}  // namespace isoforge::campaign
