#pragma once

#include <atomic>

#include "host/toolkit/number/expression.hpp"

namespace isoforge::moduli {

// Bounds from above the smooth part of a polynomial's values at 0, 1, 2, ..., by adding the logarithm of each
// prime wherever one of its powers divides. No power is left out, so no smooth value is missed.
class SmoothnessSieve {
public:
    static constexpr std::uint32_t units_in_a_bit = 64;

    // For the first `length` values of f, which is not zero, and the primes up to `bound`. It is not to be
    // used once `stop` is raised.
    SmoothnessSieve(const RationalPolynomial& f, std::uint32_t bound, std::uint64_t length,
                    const std::atomic<bool>& stop = false);

    // The logarithms for the values from `first` on, each rounded up.
    void fill(std::span<std::uint32_t> logarithms, std::uint64_t first) const;

    // The most that the smooth part of a non-zero integer value can be, if its logarithm is at most `bits`.
    [[nodiscard]] Integer most_at(unsigned bits) const;

private:
    void add_powers(const std::vector<Integer>& f, std::uint32_t prime, std::uint64_t length);

    struct ResidueClass {
        std::uint64_t residue, modulus;
        std::uint32_t logarithm;
    };

    mpq_class common_part_;  // the smooth part of what divides all the coefficients
    std::vector<ResidueClass> classes_;
};

}  // namespace isoforge::moduli
