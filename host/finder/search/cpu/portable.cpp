#include "host/finder/search/cpu/portable.hpp"

#include "host/finder/search/cpu/entry.hpp"

namespace isoforge::search {

constinit const CpuKernels portable_kernels = kernels_of<Portable>("portable");

}  // namespace isoforge::search
