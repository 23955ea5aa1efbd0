// What the host passes to the arithmetic kernels. NVRTC compiles this folder, so it includes nothing else.
#pragma once

namespace isoforge::gpu {

using Word = unsigned;
using Count = unsigned long long;

inline constexpr int word_bits = 32;
inline constexpr int warp_threads = 32;
inline constexpr int block_threads = 128;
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

struct KernelStep {
    unsigned squarings;
    unsigned products;
    const Word* factors;
};

inline constexpr int max_kernel_steps = 32;

// x = in; for each step, square x and then multiply it by the step's factor; out = x.
struct ProductArguments {
    Modulus modulus;
    Word* out;
    const Word* in;
    Count tiles;
    Count factor_stride;  // 1, or 0 where a single tile serves all
    int step_count;
    KernelStep steps[max_kernel_steps];
};

struct SumArguments {
    Modulus modulus;
    Word* out;
    const Word* a;
    const Word* b;
    Count tiles;
    bool subtract;
};

}  // namespace isoforge::gpu
