// What the search kernels read. The headers of this folder compile for the CPU and for the GPU.
#pragma once

#include <array>
#include <cstdint>

#include "host/finder/search/kernel/power_test.hpp"

#ifdef __CUDACC__
#define ISOFORGE_KERNEL __device__ __forceinline__
#define ISOFORGE_UNROLL _Pragma("unroll")
#define ISOFORGE_ROLLED _Pragma("unroll 1")
#else
#define ISOFORGE_KERNEL inline
#define ISOFORGE_UNROLL _Pragma("GCC unroll 8")
#define ISOFORGE_ROLLED _Pragma("GCC unroll 1")
#endif

namespace isoforge::search {

enum class Method { sieve, brute };

// A number's size is its binary logarithm, in fixed point. Sizes only steer: every comparison allows for
// size_error, and GMP has the last word.
using Size = std::int32_t;
inline constexpr Size one_bit = 1 << 16;
inline constexpr Size size_error = one_bit / 16;  // over one unit for each factor of m

// A member of a box that probably has a zero word: head * seed * node * multiplier * divisor, by their
// indices in the tables.
struct Suspect {
    static constexpr unsigned head_bits = 19, seed_bits = 19, node_bits = 12, multiplier_bits = 5,
                              divisor_bits = 9;

    std::uint64_t divisor : divisor_bits;
    std::uint64_t multiplier : multiplier_bits;
    std::uint64_t node : node_bits;
    std::uint64_t seed : seed_bits;
    std::uint64_t head : head_bits;
};

// A product in a list: an earlier one, times the factor of a progression.
struct ListEntry {
    std::uint32_t parent;
    std::uint32_t progression;
    Size size;
};

// A step of the walk: stack[to] = stack[from] * factor.
struct alignas(16) Node {
    std::uint32_t factor;
    Size size;           // of the product of the factors from the root to here
    std::uint32_t skip;  // the next node of a smaller size
    std::uint16_t from;
    std::uint16_t to;
};

struct Divisor {
    std::uint32_t value;
    Size size;
};

// The box around an anchor a: the numbers a * t * d, for each multiplier t and each divisor d of `modulus`.
struct Box {
    static constexpr unsigned group_size = 4;  // multipliers that share one comparison
    static constexpr unsigned most_multipliers = 1 << Suspect::multiplier_bits;
    static constexpr unsigned most_divisors = 1 << Suspect::divisor_bits;
    static constexpr unsigned most_groups = most_multipliers / group_size;

    std::uint32_t modulus;  // D, below 2^31 and 2^(word_bits - 1)
    Size modulus_size;
    Size clear_size;  // a corner that ends at most this far below bit K has no small fraction

    // The reach is D / 2^word_bits, in units of 2^-32.
    unsigned multiplier_count;
    alignas(16) std::array<std::uint32_t,
                           most_multipliers> multipliers;  // ascending, below 2^29; the last one repeats
    std::array<Size, most_multipliers> multiplier_sizes;
    alignas(
        16) std::array<std::uint32_t, most_multipliers> multiplier_bounds;  // reach + twice the multiplier
    alignas(16) std::array<std::int32_t, most_groups> group_bounds;  // reach + its last multiplier - 2^31
    std::array<std::uint8_t, 32> groups_within;  // [b]: how many groups start below b + 1 bits
    std::array<std::uint8_t, 32> groups_below;   // [b]: how many end below b bits

    struct Power {
        PowerTest test;
        std::uint32_t prime_less_one;
    };
    unsigned power_count;
    std::array<Power, 19> powers;  // the prime powers that divide D; 3^20 > 2^31
    unsigned divisor_count;
};

// A region as three lists. Its anchors are the products head * seed * node up to `ceiling`. Numbers are
// arrays of `words` 32-bit words, lowest first.
struct Tables {
    unsigned words;
    unsigned max_bits;
    Size floor, ceiling;  // of m, with the error allowed for

    const std::uint32_t* heads;
    const Size* head_sizes;

    // Sorted by size and in groups of one seed a lane, the last seed repeating to fill its group.
    const std::uint32_t* seed_rows;  // [group][word][lane]
    const Size* seed_sizes;
    const std::uint32_t* seed_indices;  // before sorting

    const Node* nodes;  // depth first; node 0 is the root
    unsigned node_count;
    unsigned slots;  // of the walk's stack; the root is in the last

    Box box;
    const Divisor* divisors;
};

// A slot holds a number, and a zero word above it.
constexpr unsigned slot_rows(const Tables& tables) { return tables.words + 1; }

inline constexpr unsigned warp_lanes = 32;
constexpr std::size_t warp_slot_bytes(std::size_t words) {
    return (words + 1) * warp_lanes * sizeof(std::uint32_t);
}

}  // namespace isoforge::search
