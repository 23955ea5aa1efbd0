// What the host passes to the arithmetic kernel. NVRTC compiles this folder, so it includes no system header.
#pragma once

#include "host/library/batch/step.hpp"

namespace isoforge::gpu {

using Word = unsigned;
using Count = unsigned long long;

inline constexpr int word_bits = 32;
inline constexpr int warp_threads = 32;
inline constexpr int block_threads = 128;  // the arithmetic kernel also takes fewer warps
inline constexpr int max_thread_words = 32;

// A vector is a row of tiles, one to a warp. Each thread holds an even number of words of one value, and
// word w of lane l lies at tile[w / 2][l][w % 2], so that every access by a warp is contiguous. An Fp2
// tile is a tile of real parts followed by one of imaginary parts.
struct Modulus {
    Word words[max_thread_words];  // p, where one thread holds a whole value
    const Word* tile;              // a tile filled with p, where a group of threads shares one
    Word inverse;                  // -1/p mod 2^32
    int group;                     // threads that share a value: a power of two
};

// As many as keep the arguments near 2 KB, half of what every GPU takes.
inline constexpr int max_kernel_steps = 128;

// x = in; the steps; out = x.
struct KernelJob {
    Modulus modulus;
    Word* out;
    const Word* in;
    Count tiles;
    int step_count;
    core::Step steps[max_kernel_steps];
};

}  // namespace isoforge::gpu
