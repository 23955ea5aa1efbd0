#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace isoforge::bench {

template <class Work>
double seconds_of(Work&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Noise only ever adds time, so the least of several runs is the figure that repeats.
template <class Work>
double least_seconds(int runs, Work&& work) {
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run < runs; ++run) least = std::min(least, seconds_of(work));
    return least;
}

}  // namespace isoforge::bench
