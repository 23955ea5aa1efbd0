// What both kernels do with a word that is small: find out how much of a divides its part above bit K.
//
// Write {x} for the fraction of x / 2^K. The high part of a, mod M, is the whole part of M * {a / M}. So a
// kernel needs no long number, only the top 192 bits of the fractions of a's base, and of base / M.
#pragma once

#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::hunt {

using Wide = unsigned __int128;
using Fraction = std::array<std::uint64_t, 3>;  // lowest limb first

// The top 128 bits of {x * k}.
ISOFORGE_KERNEL Wide fraction_times(const Fraction& x, std::uint64_t k) {
    return (Wide{x[0]} * k >> 64) + Wide{x[1]} * k + (Wide{x[2] * k} << 64);
}

// The top 64 bits of {x * k}. Four units make up for what the truncation loses.
ISOFORGE_KERNEL std::uint64_t top_of_product(const Fraction& x, const std::array<std::uint64_t, 3>& k) {
    return x[2] * k[0] + x[1] * k[1] + x[0] * k[2] + static_cast<std::uint64_t>(Wide{x[1]} * k[0] >> 64) +
           static_cast<std::uint64_t>(Wide{x[0]} * k[1] >> 64) + 4;
}

// A modulus below 2^32, and some of its divisors that are prime powers.
struct Stage {
    static constexpr unsigned most_powers = 10;
    using Row = std::array<std::uint32_t, 16>;  // padded with zeros

    std::uint32_t modulus;
    std::uint32_t least_score;  // of this stage and those before it
    unsigned count;
    Row inverses, limits;  // of each power's PowerTest
    Row sizes;             // of its prime

    // The size of the powers that divide the high part of a, from the top 64 bits of {a / modulus}.
    ISOFORGE_KERNEL std::uint32_t score_of(std::uint64_t top) const {
        const auto residue = static_cast<std::uint32_t>(Wide{top} * modulus >> 64);
#ifdef __CUDACC__
        const unsigned tests = count;
#else
        const unsigned tests = sizes.size();  // whole vectors, and no branch to mispredict
#endif
        std::uint32_t score = 0;
        ISOFORGE_ROLLED
        for (unsigned j = 0; j < tests; ++j)
            score += search::PowerTest{inverses[j], limits[j]}.if_divides(residue, sizes[j]);
        return score;
    }
};

}  // namespace isoforge::hunt
