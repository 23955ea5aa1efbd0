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

// The sieve hands a region to Euclid's algorithm where that is faster. `euclid` does so wherever it can.
enum class Method { sieve, brute, euclid };

// One run of Euclid's algorithm settles the multipliers of up to so many bits.
constexpr unsigned euclid_reach_bits(unsigned word_bits) { return (word_bits < 32 ? word_bits : 32) - 3; }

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
    Size weight;  // what bounds the list: its size, or its share of a WeightLimit
};

// A step of the walk: stack[to] = stack[from] * factor.
struct alignas(16) Node {
    std::uint32_t factor;
    Size size;           // of the product of the factors from the root to here
    Size weight;         // the step is taken if the root's size plus this is at most walk_ceiling
    std::uint16_t skip;  // the next node of a smaller weight
    std::uint8_t from;
    std::uint8_t to;
};

struct Divisor {
    std::uint32_t value;
    Size size;
};

// The box around an anchor a: the numbers a * t * d, for each multiplier t and each divisor d of `modulus`.
// Multiplier 4g + i is the long one of group g times short one i.
struct Box {
    static constexpr unsigned group_size = 4;
    static constexpr unsigned most_multipliers = 1 << Suspect::multiplier_bits;
    static constexpr unsigned most_divisors = 1 << Suspect::divisor_bits;
    static constexpr unsigned most_groups = most_multipliers / group_size;
    static constexpr unsigned most_powers = 16;  // prime factors of D

    std::uint32_t modulus;  // D, below 2^31 and 2^(word_bits - 1)
    Size modulus_size;
    Size clear_size;  // a corner that ends at most this far below bit K has no small fraction

    // Both lists ascend from 1, and the last entry repeats to fill them. The short ones are below 2^24.
    alignas(32) std::array<std::uint32_t, most_groups> long_multipliers;
    alignas(16) std::array<std::uint32_t, group_size> short_multipliers;
    std::array<Size, most_groups> long_sizes;
    std::array<Size, group_size> short_sizes;
    std::array<std::uint64_t, most_multipliers> multipliers;
    // [b]: a bit for each multiplier of b bits or more that is no repeat. None has 57.
    std::array<std::uint32_t, 58> multipliers_from;

    // What a small fraction is below, in units of 2^-32: D / 2^word_bits, and thrice the last short
    // multiplier.
    std::uint32_t bound;
    std::int32_t signed_bound;  // that less 2^31

    // Whether the multipliers are so small that the top 32 bits of a fraction will do. Each group then has a
    // signed bound with room for its largest.
    bool is_coarse;
    std::array<std::int32_t, most_groups> coarse_bounds;

    std::array<std::uint8_t, 33>
        groups_within;                          // [b]: how many long multipliers have a size below b + 1 bits
    std::array<std::uint8_t, 33> groups_below;  // [b]: how many below b bits

    // The prime powers that divide D, as a PowerTest and the prime less one. The others are zero.
    unsigned power_count;
    alignas(32) std::array<std::uint32_t, most_powers> power_inverses, power_limits, primes_less_one;
    unsigned divisor_count;

    // Of the greatest member over the anchor.
    constexpr Size size() const { return modulus_size + long_sizes.back() + short_sizes.back(); }
};

// One prime's exponent need not be walked from zero: each lane multiplies its head and seed by the least
// power of a factor that lifts them to `target`.
struct Lift {
    Size step;  // of the factor; zero if there is no lift
    Size target;
    std::uint64_t inverse;        // of the step, in units of 2^-52, rounded up
    const std::uint32_t* powers;  // as numbers

    constexpr unsigned exponent_for(Size size) const {
        return size >= target
                   ? 0
                   : static_cast<unsigned>(static_cast<unsigned>(target - size + step - 1) * inverse >> 52);
    }
    constexpr Size lifted(Size size) const { return size + static_cast<Size>(exponent_for(size)) * step; }
};

// A number below the reach of Euclid's algorithm is made of a sweep's primes if it divides the eighth power
// of this product of them.
struct SmoothTest {
    const std::uint32_t* product;
    unsigned words;
};

// A region as three lists. Its anchors are the products head * seed * lift * node. Numbers are
// arrays of `words` 32-bit words, lowest first.
struct Tables {
    unsigned words;
    unsigned max_bits;
    Size floor, ceiling;  // of m, with the error allowed for
    Size walk_ceiling;

    const std::uint32_t* heads;
    const Size* head_sizes;

    // In groups of one seed a lane, the last seed repeating to fill its group. Without a lift, they must be
    // sorted by size.
    unsigned seed_words;
    const std::uint32_t* seed_rows;  // [group][word][lane]
    const Size* seed_sizes;
    const std::uint32_t* seed_indices;  // before sorting

    const Node* nodes;  // depth first; node 0 is the root
    unsigned node_count;
    unsigned slots;  // of the walk's stack; the root is in the last

    Lift lift;

    Box box;  // for the sieve
    const Divisor* divisors;

    SmoothTest smooth;  // for Euclid's algorithm
};

// A slot holds a number, and a zero word above it.
constexpr unsigned slot_rows(const Tables& tables) { return tables.words + 1; }

inline constexpr unsigned warp_lanes = 32;
constexpr std::size_t warp_slot_bytes(std::size_t words) {
    return (words + 1) * warp_lanes * sizeof(std::uint32_t);
}

}  // namespace isoforge::search
