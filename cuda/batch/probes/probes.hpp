// Kernels that only the benchmarks run, for cudaLaunchKernel. They are not in libisoforge-cuda.
#pragma once

#include "cuda/batch/geometry.hpp"

namespace isoforge::gpu {

// Takes (Word* out, Word factor, int rounds), and writes a word for each thread. It does nothing else but so
// many 32x32->64 multiply-adds a round.
[[nodiscard]] const void* bare_products_kernel();
inline constexpr int bare_products_a_round = 256;

// Each takes a KernelJob of products, with the constants and elements that pmns_field.cuh describes. A
// coefficient has pmns_words words.
[[nodiscard]] const void* pmns_p503_kernel();
[[nodiscard]] const void* pmns_p736_kernel();
inline constexpr int pmns_words = 6;

}  // namespace isoforge::gpu
