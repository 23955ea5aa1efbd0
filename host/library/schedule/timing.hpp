// Short measurements, in seconds, from which a chain takes its costs.
#pragma once

#include <cstddef>

#include "host/library/parallel/function_ref.hpp"

namespace isoforge::core {

// The least time of `work`, from a few short runs or from a single long one.
double time_of(FunctionRef<void()> work);

// Handing a value to another core, as the executor does it.
double time_hand_over(std::size_t value_limbs);

}  // namespace isoforge::core
