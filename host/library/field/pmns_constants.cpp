#include "host/library/field/pmns_constants.hpp"

#include <isoforge/error.hpp>

namespace isoforge::core {
namespace {

PmnsBounds checked_bounds(const PmnsBasis& basis, std::span<const Limb> p) {
    const std::optional<PmnsBounds> bounds = pmns_bounds(basis, p);
    if (!bounds) throw Error(ISOFORGE_INVALID_PMNS_BASIS);
    return *bounds;
}

// +-m (g - X^k)(1 + X + ... + X^(n-1)), whose coefficients are close to m |g|.
std::vector<Limb> zero_near_multiple(const PmnsConstants& c, Limb m) {
    std::vector<Limb> zero(c.n * (c.l + 1));
    const std::vector<Limb> g = shifted_left(c.g, 0, c.l + 1);
    for (std::size_t i = 0; i < c.n; ++i) {
        Limb* const coefficient = &zero[i * (c.l + 1)];
        coefficient[0] = i < c.k ? m * c.e : m;
        if (!c.is_g_negative()) negate_limbs_if(coefficient, coefficient, c.l + 1, ~Mask{0});
        add_row(coefficient, g.data(), c.l + 1, m);
    }
    return zero;
}

}  // namespace

PmnsConstants::PmnsConstants(const PmnsBasis& basis, std::span<const Limb> p)
    : bounds(checked_bounds(basis, p)),
      k(basis.degree),
      n(basis.coefficients),
      l(basis.limbs),
      e(basis.e),
      g(shifted_left(basis.g, 0, l)),
      g_over_e(l),
      negated_g(shifted_left(g, 0, l + 1)),
      estimate(g) {
    remainder_vartime(g, e, g_over_e.data());
    negate_limbs_if(negated_g.data(), negated_g.data(), l + 1, ~Mask{0});

    // The terms g^j / e vanish modulo 2^w by j = n/k + 1.
    std::vector<Limb> term = g_over_e;
    while (limbs_are_zero(term.data(), l) == 0) {
        negate_limbs_if(term.data(), term.data(), l, mask_of_bit(is_g_negative() ? 1 : 0));
        inverse_terms.push_back(term);
        std::vector<Limb> product(2 * l);
        multiply_limbs(product.data(), term.data(), g.data(), l);
        term = shifted_left(product, 0, l);
    }

    // rho is at most 4 |g|. A wide value sums up to 2^30 products, each below 4 rho once reduced.
    small_zero = zero_near_multiple(*this, 5);
    large_zero = zero_near_multiple(*this, Limb{1} << 35);
}

}  // namespace isoforge::core
