#pragma once

#include <span>

#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// Divides by a fixed m with one product, for numbers t below 2^48 * m. The estimate never exceeds t / m, and
// leaves a remainder below (1 + 1/100) * m.
struct QuotientEstimate {
    static constexpr int guard_bits = 8;

    explicit QuotientEstimate(std::span<const Limb> m)
        : window(static_cast<std::ptrdiff_t>(bit_length_vartime(m)) - guard_bits) {
        const DoubleLimb top_rounded_up = DoubleLimb{bits_from(m, window + guard_bits - 64)} + 1;
        reciprocal = static_cast<Limb>((DoubleLimb{1} << (128 - guard_bits)) / top_rounded_up);
    }

    [[nodiscard]] Limb top_of(std::span<const Limb> t) const { return bits_from(t, window); }
    [[nodiscard]] Limb quotient(Limb top) const { return high_limb(DoubleLimb{top} * reciprocal); }

    std::ptrdiff_t window;  // the lowest bit of t that counts
    Limb reciprocal;
};

}  // namespace isoforge::core
