#pragma once

#include <cuda_runtime_api.h>

#include "host/finder/hunt/kernel.hpp"

namespace isoforge::hunt {

// Queues the probes of so many windows. The count of suspects goes on past the capacity.
void launch_probes(const Tables& tables, unsigned windows, Suspect* suspects, unsigned long long* count,
                   std::size_t capacity, cudaStream_t stream);

}  // namespace isoforge::hunt
