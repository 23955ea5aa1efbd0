#pragma once

#include <cstdint>

namespace isoforge::search {

// Divisibility by an odd number, in one product (Granlund and Montgomery).
struct PowerTest {
    std::uint32_t inverse, limit;

    // Mod 2^32.
    static constexpr std::uint32_t inverse_of(std::uint32_t odd) {
        std::uint32_t inverse = odd;  // right in three bits, and each of Newton's steps doubles them
        for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
        return inverse;
    }

    static constexpr PowerTest of(std::uint32_t odd) { return {inverse_of(odd), UINT32_MAX / odd}; }

    // `value` if the number divides n, else zero. It must not branch: nothing predicts the answer.
    constexpr std::uint32_t if_divides(std::uint32_t n, std::uint32_t value) const {
        return value & -static_cast<std::uint32_t>(n * inverse <= limit);
    }
};

}  // namespace isoforge::search
