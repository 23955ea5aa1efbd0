// One description of a Montgomery reduction, which every emitter turns into its own instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace isoforge {

inline constexpr std::size_t max_modulus_bits = 16384;

// How to divide by R = 2^(word_bits * words) modulo p. Row i, for i from 0 to words - 1, does
//
//     q = c[i] * inverse mod 2^word_bits;   c += q * multiplier * 2^(word_bits * (i + shift))
//
// after which the result is c[words] and up. It is below c / R + p, so below 2p when c < p * R.
//
// In general the multiplier is p, and a row clears c[i]. When p = -1 mod 2^word_bits, the multiplier is
// p + 1 without its `shift` low zero words: q is c[i] itself, and a row leaves c[i] to be dropped
// (Bos and Friedberger, "Faster modular arithmetic for isogeny based crypto on embedded devices").
struct ReductionPlan {
    unsigned word_bits = 0;
    std::size_t words = 0;                  // of p
    unsigned spare_bits = 0;                // unused in the top word of p
    std::uint64_t inverse = 0;              // -1/p mod 2^word_bits
    std::size_t shift = 0;                  // 0 in a general reduction
    std::vector<std::uint64_t> modulus;     // p, as `words` words, low first
    std::vector<std::uint64_t> multiplier;  // `words - shift` words; a 0 costs nothing and a 1 one addition
    std::vector<std::size_t> steps;         // rows whose q are all known at once; the widths sum to `words`

    [[nodiscard]] bool is_large_radix() const { return shift != 0; }

    // With 4p < R, products of values below 2p stay below 2p and need no final subtraction.
    [[nodiscard]] bool is_subtractionless() const { return spare_bits >= 2; }

    // The word_bits x word_bits products in one reduction.
    [[nodiscard]] std::size_t word_products() const;
};

// The cheapest reduction modulo p, given as 64-bit limbs, low first. Throws std::invalid_argument unless
// p is odd and of 2 to max_modulus_bits bits, and word_bits is 8, 16, 32 or 64.
[[nodiscard]] ReductionPlan plan_reduction(std::span<const std::uint64_t> p, unsigned word_bits);

// The same without the large radix: the baseline that shows what the shape of p is worth.
[[nodiscard]] ReductionPlan plan_general_reduction(std::span<const std::uint64_t> p, unsigned word_bits);

}  // namespace isoforge
