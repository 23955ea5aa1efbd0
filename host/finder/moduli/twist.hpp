// Over Fp2, x-only arithmetic reaches the points of order p - 1 on the twist as well as those of order p + 1.
#pragma once

#include "host/toolkit/number/factors.hpp"
#include "host/toolkit/number/functions.hpp"

namespace isoforge::moduli {

// The odd primes of p - 1 up to a bound of at most trial_division_bound.
inline Factors twist_factors(const Integer& p, std::uint32_t bound) {
    Integer odd_part = p - 1;
    remove_factor(odd_part, 2);
    return factor_up_to(odd_part, bound);
}

// The binary logarithm of the part of p^2 - 1 whose primes are up to such a bound.
inline double smooth_bits(const Integer& p, std::uint32_t bound) {
    return binary_logarithm(factor_up_to(p * p - 1, bound).factored_part());
}

}  // namespace isoforge::moduli
