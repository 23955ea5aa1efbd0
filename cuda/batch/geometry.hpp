// How the values of one prime are spread over threads and over memory.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "cuda/batch/device/arguments.hpp"

namespace isoforge::gpu {

// A thread's share of a value wider than max_thread_words. With groups that are powers of two, these pad a
// prime by less than a quarter, and 1,792, 2,048, 4,096 and 9,216 bits not at all.
inline constexpr int least_group_share = 10;
inline constexpr int most_group_share = 18;

struct Geometry {
    int words = 0;  // in each thread: even
    int group = 1;  // threads that share a value

    // The smallest that holds so many words. Products, and their compile times, grow as the square of
    // `words`.
    static constexpr Geometry holding(std::size_t count) {
        const int needed = static_cast<int>(count);
        if (needed <= max_thread_words) return {needed + needed % 2, 1};
        for (int threads = 2;; threads *= 2) {
            for (int share = least_group_share; share <= most_group_share; share += 2) {
                if (share * threads >= needed) return {share, threads};
            }
        }
    }

    __host__ __device__ int value_words() const { return words * group; }
    __host__ __device__ int tile_values() const { return warp_threads / group; }
    __host__ __device__ int tile_words() const { return words * warp_threads; }

    // Where a word of a value lies in an Fp tile.
    __host__ __device__ int position(int value, int word) const {
        const int lane = value * group + word / words;
        return (word % words / 2 * warp_threads + lane) * 2 + word % 2;
    }
};

// For a kernel that gives each tile to a warp.
inline unsigned blocks_for(Count tiles, unsigned threads = block_threads) {
    return static_cast<unsigned>((tiles * warp_threads + threads - 1) / threads);
}

}  // namespace isoforge::gpu
