#pragma once

#include <type_traits>

#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {

struct Grid {
    dim3 blocks;
    dim3 threads;
    cudaStream_t stream;
    std::size_t shared_bytes = 0;
};

// How many warps of a kernel a multiprocessor of the current device holds, in blocks of so many.
inline unsigned resident_warps(const void* kernel, unsigned block_warps, std::size_t shared_bytes = 0) {
    int blocks = 0;
    ISOFORGE_CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, kernel, static_cast<int>(32 * block_warps), shared_bytes));
    return blocks * block_warps;
}

// For a kernel known by its address alone. The arguments must have exactly the types of its parameters.
template <class... Arguments>
void launch_untyped(const void* kernel, const Grid& grid, Arguments... arguments) {
    void* pointers[] = {&arguments...};
    ISOFORGE_CUDA_CHECK(
        cudaLaunchKernel(kernel, grid.blocks, grid.threads, pointers, grid.shared_bytes, grid.stream));
}

// After <<<>>>, cudaGetLastError() would also report, and clear, a failure of the calling program's own.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), const Grid& grid, std::type_identity_t<Parameters>... arguments) {
    launch_untyped(reinterpret_cast<const void*>(kernel), grid, arguments...);
}

}  // namespace isoforge::gpu
