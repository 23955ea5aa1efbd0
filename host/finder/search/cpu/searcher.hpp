#pragma once

#include "host/finder/search/cpu/kernels.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::search {

// The kernels that this processor runs, the fastest last.
std::vector<const CpuKernels*> usable_cpu_kernels();
inline const CpuKernels& best_cpu_kernels() { return *usable_cpu_kernels().back(); }

// One searcher for each thread.
Searchers cpu_searchers(Method method, unsigned threads, const CpuKernels& kernels = best_cpu_kernels());

}  // namespace isoforge::search
