#include "host/finder/search/cpu/avx512.hpp"

#include "host/finder/search/cpu/entry.hpp"

namespace isoforge::search {

constinit const CpuKernels avx512_kernels = kernels_of<Avx512>("AVX-512");

}  // namespace isoforge::search
