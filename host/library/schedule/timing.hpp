// Short measurements, in seconds, from which a chain takes its costs.
#pragma once

#include <cstddef>

#include "host/library/parallel/adaptive_threads.hpp"

namespace isoforge::core {

// The least time of `work`, from a few short runs or from a single long one.
double time_of(FunctionRef<void()> work);

// Handing a value to another core, as the executor does it. `threads` learns whether the cores are busy.
double time_hand_over(std::size_t value_limbs, AdaptiveThreads* threads = nullptr);

}  // namespace isoforge::core
