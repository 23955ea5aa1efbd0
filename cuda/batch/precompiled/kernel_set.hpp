// The kernels that nvcc builds for general primes of each size.
#pragma once

#include "cuda/batch/geometry.hpp"

namespace isoforge::gpu {

// Each takes a KernelJob.
struct KernelSet {
    const void* base;
    const void* quadratic;
};

// Three files of like cost, which compile in parallel.
inline constexpr int max_narrow_words = 24;
[[nodiscard]] KernelSet narrow_kernels(int words);
[[nodiscard]] KernelSet wide_kernels(int words);
[[nodiscard]] KernelSet group_kernels(int words);

[[nodiscard]] inline KernelSet precompiled_kernels(Geometry geometry) {
    if (geometry.group > 1) return group_kernels(geometry.words);
    return geometry.words <= max_narrow_words ? narrow_kernels(geometry.words) : wide_kernels(geometry.words);
}

}  // namespace isoforge::gpu
