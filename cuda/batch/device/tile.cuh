// Moving values between registers and the tiles that arguments.hpp describes.
#pragma once

#include "cuda/batch/device/carry.cuh"

namespace isoforge::gpu {

template <class Part>
struct Pair {
    Part real;
    Part imaginary;
};

ISOFORGE_DEVICE int lane() { return threadIdx.x % warp_threads; }
ISOFORGE_DEVICE Count own_tile() {
    return Count{blockIdx.x} * (block_threads / warp_threads) + threadIdx.x / warp_threads;
}

template <int size>
ISOFORGE_DEVICE void load(Words<size>& x, const Word* tiles, Count tile) {
    const uint2* pairs = reinterpret_cast<const uint2*>(tiles + tile * size * warp_threads) + lane();
#pragma unroll
    for (int i = 0; i < size; i += 2) {
        // Volatile, so that a load in a loop stays there, and does not hold its registers throughout.
        asm volatile("ld.global.v2.u32 {%0, %1}, [%2];"
                     : "=r"(x[i]), "=r"(x[i + 1])
                     : "l"(__cvta_generic_to_global(pairs + i / 2 * warp_threads)));
    }
}

template <int size>
ISOFORGE_DEVICE void store(Word* tiles, Count tile, const Words<size>& x) {
    uint2* pairs = reinterpret_cast<uint2*>(tiles + tile * size * warp_threads) + lane();
#pragma unroll
    for (int i = 0; i < size; i += 2) pairs[i / 2 * warp_threads] = make_uint2(x[i], x[i + 1]);
}

template <class Part>
ISOFORGE_DEVICE void load(Pair<Part>& x, const Word* tiles, Count tile) {
    load(x.real, tiles, 2 * tile);
    load(x.imaginary, tiles, 2 * tile + 1);
}

template <class Part>
ISOFORGE_DEVICE void store(Word* tiles, Count tile, const Pair<Part>& x) {
    store(tiles, 2 * tile, x.real);
    store(tiles, 2 * tile + 1, x.imaginary);
}

}  // namespace isoforge::gpu
