// The kernels that nvcc builds for general primes of each size.
#pragma once

#include "cuda/batch/geometry.hpp"

namespace isoforge::gpu {

// For cudaLaunchKernel.
struct KernelSet {
    const void* sums;
    const void* products;
    const void* quadratic_products;
};

[[nodiscard]] KernelSet precompiled_kernels(Geometry geometry);

// Each of these is compiled in a file of its own, from precompiled.cu.in.
template <int words, bool in_groups>
KernelSet kernels_of_size();

}  // namespace isoforge::gpu
