#pragma once

#include <functional>
#include <vector>

#include "bench/support/timing.hpp"

namespace isoforge::bench {

// The least time of each piece of work. They take turns, so that a busy second spoils no one of them.
inline std::vector<double> least_seconds_in_turns(int runs, const std::vector<std::function<void()>>& works) {
    std::vector<double> least(works.size(), std::numeric_limits<double>::infinity());
    for (int run = 0; run < runs; ++run) {
        for (std::size_t i = 0; i < works.size(); ++i) least[i] = std::min(least[i], seconds_of(works[i]));
    }
    return least;
}

}  // namespace isoforge::bench
