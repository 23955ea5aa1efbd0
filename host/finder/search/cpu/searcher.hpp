#pragma once

#include "host/finder/search/cpu/kernels.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::search {

// The fastest kernels that this processor runs.
const CpuKernels& best_cpu_kernels();

// One searcher for each thread.
Searchers cpu_searchers(Method method, unsigned threads, const CpuKernels& kernels = best_cpu_kernels());

}  // namespace isoforge::search
