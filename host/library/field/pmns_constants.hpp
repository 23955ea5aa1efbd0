#pragma once

#include <vector>

#include "host/library/field/pmns_basis.hpp"
#include "host/library/integer/quotient_estimate.hpp"

namespace isoforge::core {

// What the portable and the generated PMNS kernels both work from.
//
// An element has n coefficients of l limbs, each in [0, rho). A wide value has n of 2l + 1 limbs, in two's
// complement, and is already reduced modulo X^n - e.
//
// Algorithm 2 of the paper takes the quotient q of each coefficient by |g|, and moves it k places up, since
// g = X^k. We estimate q where the paper looks it up, because the index would be secret. Its input is first
// made positive by adding a representation of zero. A negative g also subtracts the quotients that it moves,
// so it estimates from one unit less, which leaves room for them.
struct PmnsConstants {
    static constexpr int quotient_bits = 37;  // no q is larger

    // Throws unless pmns_bounds() accepts the basis.
    PmnsConstants(const PmnsBasis& basis, std::span<const Limb> p);

    [[nodiscard]] bool is_g_negative() const { return k == 2; }

    PmnsBounds bounds;
    std::size_t k, n, l;
    Limb e;
    std::vector<Limb> g;          // |g|, in l limbs
    std::vector<Limb> g_over_e;   // |g| / e, in l limbs
    std::vector<Limb> negated_g;  // -|g|, in l + 1 limbs
    QuotientEstimate estimate;

    // M' = 1 + the sum over j >= 1 of inverse_terms[j - 1] * X^(n - jk), modulo 2^w.
    std::vector<std::vector<Limb>> inverse_terms;

    // Representations of zero, with coefficients of l + 1 limbs that exceed...
    std::vector<Limb> small_zero;  // rho + |g|/2, for a difference and for anything when g is negative
    std::vector<Limb> large_zero;  // any reduced wide value
};

}  // namespace isoforge::core
