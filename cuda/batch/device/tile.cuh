// Moving values between registers and the tiles that arguments.hpp describes.
#pragma once

#include "cuda/batch/device/carry.cuh"

namespace isoforge::gpu {

ISOFORGE_DEVICE int lane() { return threadIdx.x % warp_threads; }
// 2^32 tiles would be a terabyte. With a 64-bit product here, several kernels spill.
ISOFORGE_DEVICE Count own_tile() {
    return blockIdx.x * (blockDim.x / warp_threads) + threadIdx.x / warp_threads;
}

// `first` is where a lane's first word lies.
template <class Value>
ISOFORGE_DEVICE Value load(const Word* first) {
    Value x;
#pragma unroll
    for (int i = 0; i < Value::word_count; i += 2) {
        // Volatile, so that a load in a loop stays there, and does not hold its registers throughout.
        asm volatile("ld.global.v2.u32 {%0, %1}, [%2];"
                     : "=r"(x[i]), "=r"(x[i + 1])
                     : "l"(__cvta_generic_to_global(first + i * warp_threads))
                     : "memory");
    }
    return x;
}

template <int size>
ISOFORGE_DEVICE void store(Word* first, const Words<size>& x) {
    uint2* const pairs = reinterpret_cast<uint2*>(first);
#pragma unroll
    for (int i = 0; i < size; i += 2) pairs[i / 2 * warp_threads] = make_uint2(x[i], x[i + 1]);
}

}  // namespace isoforge::gpu
