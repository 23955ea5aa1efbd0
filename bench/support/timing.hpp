#pragma once

#include <algorithm>
#include <limits>

#include "host/toolkit/timing/clock.hpp"

namespace isoforge::bench {

// Noise only ever adds time, so the least of several runs is the figure that repeats.
template <class Work>
double least_seconds(int runs, Work&& work) {
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run < runs; ++run) least = std::min(least, seconds_of(work));
    return least;
}

}  // namespace isoforge::bench
