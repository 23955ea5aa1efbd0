#pragma once

#include <cuda_runtime_api.h>

#include "host/finder/hunt/kernel.hpp"

namespace isoforge::hunt {

// The smallest block, of up to four warps, that fills the current device as well as any. Most GPUs hold too
// few blocks for those of one warp to fill them.
unsigned best_probe_block_warps(const ProbeTables& tables);

// Queues the probes of so many windows. The count of suspects goes on past the capacity.
void launch_probes(const ProbeTables& tables, unsigned windows, unsigned block_warps, ProbeSuspect* suspects,
                   unsigned long long* count, std::size_t capacity, cudaStream_t stream);

}  // namespace isoforge::hunt
