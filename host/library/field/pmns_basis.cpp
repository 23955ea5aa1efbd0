#include "host/library/field/pmns_basis.hpp"

#include <cmath>

#include "host/library/field/pmns_constants.hpp"

namespace isoforge::core {
namespace {

bool has_supported_shape(const PmnsBasis& basis) {
    const unsigned n = basis.coefficients;
    // A negative g needs an even power.
    const bool degree_fits = basis.degree == 1 || (basis.degree == 2 && n % 4 == 0);
    const std::size_t g_bits = bit_length_vartime(basis.g);
    return degree_fits && n >= 2 && n <= PmnsBasis::max_coefficients && basis.limbs <= PmnsBasis::max_limbs &&
           n * basis.limbs <= PmnsBasis::max_element_limbs && basis.e != 0 && g_bits != 0 &&
           g_bits <= basis.limbs * limb_bits;
}

// g^(n/k) = e (p + 1).
bool describes(const PmnsBasis& basis, std::span<const Limb> p) {
    const std::size_t size = std::max<std::size_t>(p.size() + 1, basis.coefficients * basis.limbs);
    const std::vector<Limb> g = shifted_left(basis.g, 0, basis.limbs);
    std::vector<Limb> power = shifted_left(g, 0, size);
    for (unsigned i = 1; i < basis.coefficients / basis.degree; ++i) {
        std::vector<Limb> next(size);
        for (std::size_t j = 0; j < g.size(); ++j) add_row(&next[j], power.data(), size - j, g[j]);
        power = std::move(next);
    }
    std::vector<Limb> multiple(size);
    multiple.at(0) = basis.e;
    add_row(multiple.data(), shifted_left(p, 0, size).data(), size, basis.e);
    return power == multiple;
}

// 2^w divides g^(n/k + 1) / e^2, so that M has an inverse modulo 2^w (their Theorem 11).
bool has_enough_twos(const PmnsBasis& basis) {
    const auto twos_in_e = static_cast<std::size_t>(std::countr_zero(basis.e));
    return (basis.coefficients / basis.degree + 1) * trailing_zeros_vartime(basis.g) >=
           basis.limbs * limb_bits + 2 * twos_in_e;
}

}  // namespace

std::optional<PmnsBounds> pmns_bounds(const PmnsBasis& basis, std::span<const Limb> p) {
    if (!has_supported_shape(basis) || remainder_vartime(basis.g, basis.e) != 0 || !describes(basis, p) ||
        !has_enough_twos(basis)) {
        return std::nullopt;
    }
    const auto g_bits = static_cast<int>(bit_length_vartime(basis.g));
    const auto w = static_cast<int>(basis.limbs * limb_bits);
    // What Algorithm 2 carries into a neighbour must vanish under the guard bits of its quotients.
    if (std::ldexp(basis.e, PmnsConstants::quotient_bits) >
        std::ldexp(1, g_bits - QuotientEstimate::guard_bits)) {
        return std::nullopt;
    }

    // Sizes are taken relative to rho. A sum or difference needs three more bits.
    std::optional<PmnsBounds> bounds;
    for (int rho_bits = g_bits; rho_bits <= std::min(g_bits + 1, w - 3); ++rho_bits) {
        const double g =
            std::ldexp(static_cast<double>(bits_from(basis.g, g_bits - 32) + 1), g_bits - 32 - rho_bits);
        const double product = std::ldexp(1 + (basis.coefficients - 1.0) * basis.e, rho_bits - w);
        if (g * (1 + 1.0 / 32) > 1 || product > 4) continue;
        const bool is_closed = basis.degree == 1 && product + g < 1;
        if (!bounds || (is_closed && !bounds->is_closed))
            bounds = {static_cast<unsigned>(rho_bits), is_closed};
    }
    return bounds;
}

}  // namespace isoforge::core
