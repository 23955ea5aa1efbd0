#pragma once

#include <cstdint>

#include "host/finder/search/estimate.hpp"

namespace isoforge::search {

// Counting cannot be stopped, and this many take seconds.
inline constexpr double most_counted = 1.5e14;

// The exact number of candidates, which must be below 2^64, without visiting them.
std::uint64_t count_exactly(const Estimator& estimator, unsigned threads);

}  // namespace isoforge::search
