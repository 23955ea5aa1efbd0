// The seam between code for one instruction set and the rest. Each set's file is compiled with its own flags,
// so this header holds no function that the linker could take from the wrong one.
#pragma once

#include <isoforge/batch.h>

#include <cstddef>
#include <cstdint>

namespace isoforge::core {

// Rows are added a block at a time. The blocks that start below `wide_until` have one row more.
struct Blocks {
    std::size_t rows;
    std::size_t wide_until;
};

// A number is `limbs` vectors of 64-bit lanes, lowest first, each lane holding radix_bits bits of one value.
// Values are below 2p, which is below R = 2^(radix_bits * limbs).
struct LaneModulus {
    std::size_t limbs;
    unsigned radix_bits;
    unsigned leading_shift;  // so many bits of the next limb follow the top one in an estimate
    bool has_two_spare_bits;
    bool has_three_spare_bits;
    Blocks product_blocks;
    std::size_t karatsuba_half;  // limbs / 2, or zero for the schoolbook method
    Blocks half_blocks;
    Blocks reduction_blocks;
    std::size_t shift;                    // as in a ReductionPlan
    std::uint64_t inverse;                // -1/p mod the radix
    const std::uint64_t* multiplier;      // limbs - shift vectors
    const std::uint64_t* radix_in_lanes;  // one vector of radix_bits: a shift by that is a single operation
    const std::uint64_t* p;
    const std::uint64_t* twice_p;
    const std::uint64_t* minus_twice_p;    // R - 2p
    const std::uint64_t* minus_p;          // R - p
    const std::uint64_t* largest_product;  // 2 * limbs vectors: 4p^2 with three spare bits, or else p^2
};

inline constexpr std::size_t lane_alignment = 64;

// In 64-bit words, at 16,384 bits: 631 limbs of 26 bits in 4 lanes, or 316 of 52 bits in 8.
inline constexpr std::size_t max_lane_number = 2528;

// Outputs may be inputs.
struct LaneKernels {
    using Unary = void (*)(const LaneModulus&, std::uint64_t* r, const std::uint64_t* a);
    using Binary = void (*)(const LaneModulus&, std::uint64_t* r, const std::uint64_t* a,
                            const std::uint64_t* b);

    isoforge_lanes kind;
    const char* name;
    std::size_t lanes;
    std::size_t max_rows;
    bool splits_products;  // into two halves of 52 bits; otherwise a whole product fits a lane
    Binary add;
    Binary sub;
    Binary mul;
    Unary sqr;
    Binary mul_quadratic;  // on two numbers each: the real parts, then the imaginary parts
    Unary sqr_quadratic;
    Unary tighten;  // to below p
    // On `count` vectors, with a mask for each lane.
    void (*select)(std::uint64_t* r, const std::uint64_t* a, const std::uint64_t* b,
                   const std::uint64_t* masks, std::size_t count);
    void (*swap_if)(std::uint64_t* a, std::uint64_t* b, const std::uint64_t* masks, std::size_t count);
};

extern const LaneKernels portable_29_lanes;
extern const LaneKernels portable_52_lanes;
extern const LaneKernels avx2_lanes;
extern const LaneKernels ifma_lanes;

}  // namespace isoforge::core
