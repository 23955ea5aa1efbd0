#pragma once

#include <atomic>
#include <functional>
#include <limits>

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/hunter.hpp"
#include "host/toolkit/number/factors.hpp"

namespace isoforge::hunt {

struct Limits {
    std::uint64_t hits = UINT64_MAX;
    double seconds = std::numeric_limits<double>::infinity();
};

struct Tally {
    std::uint64_t hits = 0;
    std::uint64_t families = 0;  // unrelated hits, also those that give no prime
    double tries = 0;
    double seconds = 0;
};

enum class Ending { enough_hits, out_of_time, run_dry, stopped };

struct Listener {
    std::function<void(const Factors& m)> on_hit;
    std::function<void(const Tally& tally)> on_progress;
};

struct Outcome {
    Tally tally;
    Ending ending;
};

// Hunts with a thread for each hunter. The listener hears from one thread at a time, and hears the same hits
// in the same order whatever the hunters are. With a two_power, each has been proved prime.
Outcome run_hunt(const Goal& goal, const Hunters& hunters, Limits limits, const std::atomic<bool>& stop,
                 const Listener& listener);

}  // namespace isoforge::hunt
