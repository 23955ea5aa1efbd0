#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "host/finder/driver/alarm.hpp"
#include "host/finder/search/space.hpp"

namespace isoforge::hunt {

struct Hit {
    Integer m;
    Integer family;  // m, or the hit that m is a small multiple of
    std::uint64_t round;

    bool operator==(const Hit&) const = default;
};

// One thread's source of hits. A hunt is an endless sequence of rounds, each fixed by the seed and its
// number.
class Hunter {
public:
    virtual ~Hunter() = default;

    // The hits of `count` rounds from `first` on, in order of their rounds. Each has been checked exactly.
    // Once `stop` is raised, some are missing.
    virtual std::vector<Hit> run(std::uint64_t first, std::uint64_t count, const driver::StopFlag& stop) = 0;
    std::vector<Hit> run(std::uint64_t first, std::uint64_t count) { return run(first, count, false); }

    // Words, or lattice points.
    virtual double tries_a_round() const = 0;
};

using Hunters = std::vector<std::unique_ptr<Hunter>>;

}  // namespace isoforge::hunt
