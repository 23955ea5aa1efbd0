#include "host/finder/search/cpu/avx2.hpp"

#include "host/finder/search/cpu/entry.hpp"

namespace isoforge::search {

constinit const CpuKernels avx2_kernels = kernels_of<Avx2>("AVX2");

}  // namespace isoforge::search
