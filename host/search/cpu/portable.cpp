#include "host/search/cpu/portable.hpp"

#include "host/search/cpu/entry.hpp"

namespace isoforge::search {

constinit const CpuKernels portable_kernels = kernels_of<Portable>("portable");

}  // namespace isoforge::search
