// What the models expect of a hunt for zero words, before it starts.
#pragma once

#include <functional>

#include "host/finder/hunt/goal.hpp"

namespace isoforge::hunt {

struct Forecast {
    // Projected from the kernel's instructions, for a card that issues a quarter of what an H100 can.
    static constexpr double cores_a_gpu = 150;

    Forecast(const Goal& goal, Sampling method);

    double family_seconds;  // of one core, for an unrelated hit and its multiples
    double first_seconds;   // of one core, until the first hit that meets the whole goal
};

// The method that finds unrelated hits sooner.
Sampling best_sampling(const Goal& goal);

// Throws InputError if this machine would wait over a year for a hit. It counts the GPUs only if the threads
// would.
void check_within_reach(const Goal& goal, Sampling method, unsigned threads,
                        const std::function<std::size_t()>& gpus);

}  // namespace isoforge::hunt
