#pragma once

#include "host/finder/hunt/reporter.hpp"

namespace isoforge::hunt {

struct HuntLimits {
    std::uint64_t hits = UINT64_MAX;
    double seconds = driver::no_time_limit;
};

struct HuntOutcome {
    Tally tally;
    Ending ending;
};

// Hunts with a thread for each hunter. `on_hit` is called on the caller's thread, with the same hits in the
// same order whatever the hunters are. With a two_power, each has been proved prime.
HuntOutcome run_hunt(const Goal& goal, const Hunters& hunters, HuntLimits limits,
                     const driver::StopFlag& stop, const HitListener& on_hit);

}  // namespace isoforge::hunt
