// <isoforge/curve.h>.
#include "host/library/curve/boundary.hpp"
#include "host/library/curve/curve.hpp"
#include "host/library/curve/models.hpp"
#include "host/library/curve/two_torsion.hpp"

using namespace isoforge::core;
using isoforge::Error;

namespace {

isoforge_status singular_unless(Mask is_nonsingular) {
    return status_unless(is_nonsingular, ISOFORGE_SINGULAR_CURVE);
}

// That of a supersingular curve. Over Fp, its twist has p + 1 points too.
Scalar default_cofactor(const Field& f, std::span<const PrimePower> order, bool on_twist,
                        std::vector<Limb>& room) {
    std::vector<Limb> n(f.modulus().size() + 1);
    if (on_twist && f.degree() == 2) {
        std::ranges::copy(f.modulus(), n.begin());
        --n[0];
    } else {
        group_exponent(f, n.data());
    }
    for (const auto [prime, exponent] : order) {
        for (std::uint32_t i = 0; i < exponent; ++i) {
            if (remainder_vartime(n, prime, n.data()) != 0) throw Error(ISOFORGE_NO_SUCH_POINT);
        }
    }
    room.resize(n.size());
    return scalar_of(room.data(), n);
}

}  // namespace

std::span<const PrimePower> isoforge::core::read_factors(const PrimePower* factors, std::size_t count) {
    if (count > 0) require_pointers(factors);
    if (count > ISOFORGE_MAX_MODULUS_BITS) throw Error(ISOFORGE_INVALID_FACTORS);
    for (const PrimePower* factor = factors; factor != factors + count; ++factor) {
        const bool is_repeated =
            std::ranges::find(factors, factor, factor->prime, &PrimePower::prime) != factor;
        if (factor->exponent == 0 || is_repeated || !is_small_prime(factor->prime)) {
            throw Error(ISOFORGE_INVALID_FACTORS);
        }
    }
    return {factors, count};
}

size_t isoforge_curve_size(const isoforge_field* field) { return isoforge_point_size(field); }
size_t isoforge_point_size(const isoforge_field* field) { return point_limbs(unwrap(field)) * sizeof(Limb); }

isoforge_status isoforge_curve_set(const isoforge_field* field, isoforge_curve* curve,
                                   const isoforge_element* a) {
    if (field == nullptr || curve == nullptr || a == nullptr) return ISOFORGE_NULL_POINTER;
    return singular_unless(set_curve(unwrap(field), unwrap(curve), unwrap(a)));
}

isoforge_status isoforge_curve_through(const isoforge_field* field, isoforge_curve* curve,
                                       const isoforge_point* p, const isoforge_point* q,
                                       const isoforge_point* difference) {
    if (field == nullptr || curve == nullptr || p == nullptr || q == nullptr || difference == nullptr) {
        return ISOFORGE_NULL_POINTER;
    }
    return singular_unless(
        curve_through(unwrap(field), unwrap(curve), unwrap(p), unwrap(q), unwrap(difference)));
}

isoforge_status isoforge_curve_from_j_vartime(const isoforge_field* field, isoforge_curve* curve,
                                              const isoforge_element* j) {
    return guard([&] {
        require_pointers(field, curve, j);
        curve_from_j_vartime(unwrap(field), unwrap(curve), unwrap(j));
    });
}

isoforge_status isoforge_curve_from_weierstrass_vartime(const isoforge_field* field, isoforge_curve* curve,
                                                        isoforge_element* root, isoforge_element* scale,
                                                        const isoforge_element* a,
                                                        const isoforge_element* b) {
    return guard([&] {
        require_pointers(field, curve, root, scale, a, b);
        curve_from_weierstrass_vartime(unwrap(field), unwrap(curve), unwrap(root), unwrap(scale), unwrap(a),
                                       unwrap(b));
    });
}

int isoforge_curve_is_supersingular_vartime(const isoforge_field* field, const isoforge_curve* curve) {
    return is_supersingular_vartime(unwrap(field), unwrap(curve)) ? 1 : 0;
}

void isoforge_curve_coefficient(const isoforge_field* field, isoforge_element* a,
                                const isoforge_curve* curve) {
    coefficient(unwrap(field), unwrap(a), unwrap(curve));
}

void isoforge_curve_j_invariant(const isoforge_field* field, isoforge_element* j,
                                const isoforge_curve* curve) {
    j_invariant(unwrap(field), unwrap(j), unwrap(curve));
}

void isoforge_curve_select(const isoforge_field* field, isoforge_curve* r, const isoforge_curve* a,
                           const isoforge_curve* b, int condition) {
    select_limbs(unwrap(r), unwrap(a), unwrap(b), point_limbs(unwrap(field)), to_mask(condition));
}

isoforge_status isoforge_isomorphism_vartime(const isoforge_field* field, isoforge_point* images,
                                             const isoforge_point* points, size_t count,
                                             const isoforge_curve* from, const isoforge_curve* to) {
    return guard([&] {
        require_pointers(field, from, to);
        if (count > 0) require_pointers(images, points);
        if (!map_isomorphic_vartime(unwrap(field), unwrap(images), unwrap(points), count, unwrap(from),
                                    unwrap(to))) {
            throw Error(ISOFORGE_NOT_ISOMORPHIC);
        }
    });
}

void isoforge_point_set(const isoforge_field* field, isoforge_point* r, const isoforge_element* x) {
    set_point(unwrap(field), unwrap(r), unwrap(x));
}

void isoforge_point_set_infinity(const isoforge_field* field, isoforge_point* r) {
    set_infinity(unwrap(field), unwrap(r));
}

int isoforge_point_x(const isoforge_field* field, isoforge_element* x, const isoforge_point* p) {
    return to_condition(affine_x(unwrap(field), unwrap(x), unwrap(p)));
}

int isoforge_point_y(const isoforge_field* field, isoforge_element* y, const isoforge_point* p,
                     const isoforge_curve* curve) {
    return to_condition(lift(unwrap(field), unwrap(y), unwrap(p), unwrap(curve)));
}

int isoforge_point_is_infinity(const isoforge_field* field, const isoforge_point* p) {
    return to_condition(is_infinity(unwrap(field), unwrap(p)));
}

int isoforge_point_equal(const isoforge_field* field, const isoforge_point* p, const isoforge_point* q) {
    return to_condition(points_equal(unwrap(field), unwrap(p), unwrap(q)));
}

int isoforge_point_is_on_curve(const isoforge_field* field, const isoforge_point* p,
                               const isoforge_curve* curve) {
    return to_condition(is_on_curve(unwrap(field), unwrap(p), unwrap(curve)));
}

void isoforge_point_select(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                           const isoforge_point* q, int condition) {
    select_limbs(unwrap(r), unwrap(p), unwrap(q), point_limbs(unwrap(field)), to_mask(condition));
}

void isoforge_point_swap_if(const isoforge_field* field, isoforge_point* p, isoforge_point* q,
                            int condition) {
    swap_limbs_if(unwrap(p), unwrap(q), point_limbs(unwrap(field)), to_mask(condition));
}

void isoforge_xdbl(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                   const isoforge_curve* curve) {
    double_point(unwrap(field), unwrap(r), unwrap(p), unwrap(curve));
}

void isoforge_xadd(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                   const isoforge_point* q, const isoforge_point* difference) {
    add_points(unwrap(field), unwrap(r), unwrap(p), unwrap(q), unwrap(difference));
}

int isoforge_point_difference(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                              const isoforge_point* q, const isoforge_curve* curve) {
    return to_condition(sum_or_difference(unwrap(field), unwrap(r), unwrap(p), unwrap(q), unwrap(curve)));
}

void isoforge_ladder(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                     const uint8_t* k, size_t bits, const isoforge_curve* curve) {
    ladder(unwrap(field), unwrap(r), unwrap(p), {k, bits}, unwrap(curve));
}

void isoforge_ladder3(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                      const isoforge_point* q, const isoforge_point* difference, const uint8_t* k,
                      size_t bits, const isoforge_curve* curve) {
    ladder3(unwrap(field), unwrap(r), unwrap(p), unwrap(q), unwrap(difference), {k, bits}, unwrap(curve));
}

void isoforge_ladder2d(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                       const isoforge_point* q, const isoforge_point* difference, const uint8_t* a,
                       const uint8_t* b, size_t bits, const isoforge_curve* curve) {
    ladder2d(unwrap(field), unwrap(r), unwrap(p), unwrap(q), unwrap(difference), {a, bits}, {b, bits},
             unwrap(curve));
}

isoforge_status isoforge_addition_chain(uint64_t* chain, uint32_t k) {
    if (chain == nullptr) return ISOFORGE_NULL_POINTER;
    if (k < 3 || k > ISOFORGE_MAX_CHAIN_SCALAR) return ISOFORGE_NO_ADDITION_CHAIN;
    *chain = find_addition_chain(k);
    return ISOFORGE_OK;
}

void isoforge_multiply_by_chain(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                                uint64_t chain, const isoforge_curve* curve) {
    multiply_by_chain(unwrap(field), unwrap(r), unwrap(p), chain, unwrap(curve));
}

isoforge_status isoforge_check_order_vartime(const isoforge_field* field, const isoforge_point* p,
                                             const isoforge_prime_power* order, size_t count,
                                             const isoforge_curve* curve) {
    return guard([&] {
        require_pointers(field, p, curve);
        const auto factors = read_factors(order, count);
        if (!could_be_an_order(unwrap(field), factors) ||
            !has_order_vartime(unwrap(field), unwrap(p), factors, unwrap(curve))) {
            throw Error(ISOFORGE_WRONG_ORDER);
        }
    });
}

isoforge_status isoforge_sample_point_vartime(const isoforge_field* field, isoforge_point* r,
                                              const isoforge_curve* curve, int on_twist, uint64_t* seed) {
    return guard([&] {
        require_pointers(field, r, curve, seed);
        if (!sample_point_vartime(unwrap(field), unwrap(r), unwrap(curve), on_twist != 0, *seed)) {
            throw Error(ISOFORGE_NO_SUCH_POINT);
        }
    });
}

isoforge_status isoforge_torsion_basis_vartime(const isoforge_field* field, isoforge_point* basis,
                                               const isoforge_prime_power* order, size_t count,
                                               const uint8_t* cofactor, size_t cofactor_bits,
                                               const isoforge_curve* curve, int on_twist, uint64_t* seed) {
    return guard([&] {
        require_pointers(field, basis, curve, seed);
        const auto factors = read_factors(order, count);
        if (!could_be_an_order(unwrap(field), factors)) throw Error(ISOFORGE_NO_SUCH_POINT);
        std::vector<Limb> room;
        const Scalar k = cofactor != nullptr ? Scalar{cofactor, cofactor_bits}
                                             : default_cofactor(unwrap(field), factors, on_twist != 0, room);
        if (!torsion_basis_vartime(unwrap(field), unwrap(basis), factors, k, unwrap(curve), on_twist != 0,
                                   *seed)) {
            throw Error(ISOFORGE_NO_SUCH_POINT);
        }
    });
}

isoforge_status isoforge_point_order_vartime(const isoforge_field* field, uint32_t* exponents,
                                             const isoforge_point* p, const isoforge_prime_power* multiple,
                                             size_t count, const isoforge_curve* curve) {
    return guard([&] {
        require_pointers(field, p, curve);
        if (count > 0) require_pointers(exponents);
        const auto factors = read_factors(multiple, count);
        if (!could_be_an_order(unwrap(field), factors)) throw Error(ISOFORGE_INVALID_ORDER);
        if (!find_order_vartime(unwrap(field), exponents, unwrap(p), factors, unwrap(curve))) {
            throw Error(ISOFORGE_WRONG_ORDER);
        }
    });
}

isoforge_status isoforge_point_of_order_vartime(const isoforge_field* field, isoforge_point* r,
                                                const isoforge_prime_power* order, size_t count,
                                                const uint8_t* cofactor, size_t cofactor_bits,
                                                const isoforge_curve* curve, int on_twist, uint64_t* seed) {
    return guard([&] {
        require_pointers(field, r, curve, seed);
        const auto factors = read_factors(order, count);
        if (!could_be_an_order(unwrap(field), factors)) throw Error(ISOFORGE_NO_SUCH_POINT);
        std::vector<Limb> room;
        const Scalar k = cofactor != nullptr ? Scalar{cofactor, cofactor_bits}
                                             : default_cofactor(unwrap(field), factors, on_twist != 0, room);
        if (!point_of_order_vartime(unwrap(field), unwrap(r), factors, k, unwrap(curve), on_twist != 0,
                                    *seed)) {
            throw Error(ISOFORGE_NO_SUCH_POINT);
        }
    });
}

isoforge_status isoforge_two_torsion_basis_vartime(const isoforge_field* field, isoforge_point* basis,
                                                   uint8_t* hint, uint32_t e, const isoforge_curve* curve) {
    if (is_any_null(field, basis, curve)) return ISOFORGE_NULL_POINTER;
    std::uint8_t unwanted = 0;
    return find_two_torsion_vartime(unwrap(field), unwrap(basis), hint != nullptr ? *hint : unwanted, e,
                                    unwrap(curve));
}

isoforge_status isoforge_two_torsion_from_hint_vartime(const isoforge_field* field, isoforge_point* basis,
                                                       uint8_t hint, uint32_t e,
                                                       const isoforge_curve* curve) {
    if (is_any_null(field, basis, curve)) return ISOFORGE_NULL_POINTER;
    return two_torsion_from_hint_vartime(unwrap(field), unwrap(basis), hint, e, unwrap(curve));
}
