// Coefficients, invariants, y-coordinates and isomorphisms.
#include "host/library/curve/curve.hpp"

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

// From (A : C) to (A + 2C : 4C), in place. Returns whether the curve is nonsingular.
Mask from_ratio(const Field& f, Limb* curve) {
    Limb* const c = curve + f.limbs();
    f.add(c, c, c);
    f.add(curve, curve, c);
    f.add(c, c, c);
    return ~(f.is_zero(curve) | f.is_zero(c) | f.equal(curve, c));
}

// y^2 = numerator / denominator^2, where the denominator is C Z^2.
void y_squared(const Field& f, Limb* numerator, Limb* denominator, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 4 * f.limbs());
    const auto [a, c, xz, t] = scratch.take<4>(f.limbs());
    to_ratio(f, a, c, curve);
    f.mul(xz, p, p + f.limbs());
    f.sqr(t, p + f.limbs());
    f.mul(denominator, t, c);
    f.sqr(t, p);
    f.mul(t, t, c);
    f.add(t, t, denominator);
    f.mul(a, a, xz);
    f.add(t, t, a);
    f.mul(t, t, xz);
    f.mul(numerator, t, c);
}

// x -> (x - root) / scale takes A to (A + 3 root) / scale, where scale^2 = 3 root^2 + 2 A root + 1.
bool find_scale_vartime(const Field& f, Limb* scale, const Limb* root, const Limb* from, const Limb* to) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [shifted, t] = scratch.take<2>(f.limbs());
    f.mul_small(shifted, root, 3);
    f.add(shifted, shifted, from);
    f.add(t, shifted, from);
    f.mul(t, t, root);
    f.add(t, t, f.one());
    if (f.sqrt(scale, t) == 0) return false;
    // The identity is preferred where both signs fit.
    if (f.equal(t, f.one()) != 0) f.copy(scale, f.one());
    for (int sign = 0; sign < 2; ++sign) {
        f.mul(t, scale, to);
        if (f.equal(t, shifted) != 0) return true;
        f.negate(scale, scale);
    }
    return false;
}

// An isomorphism takes one of the three points of order 2 to (0, 0).
bool find_isomorphism_vartime(const Field& f, Limb* root, Limb* scale, const Limb* from, const Limb* to) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [half, offset] = scratch.take<2>(f.limbs());
    f.set_zero(root);
    if (find_scale_vartime(f, scale, root, from, to)) return true;
    f.halve(half, from);
    f.sqr(offset, half);
    f.sub(offset, offset, f.one());
    if (f.sqrt(offset, offset) == 0) return false;
    for (int sign = 0; sign < 2; ++sign) {
        f.sub(root, offset, half);
        if (find_scale_vartime(f, scale, root, from, to)) return true;
        f.negate(offset, offset);
    }
    return false;
}

}  // namespace

Mask affine_x(const Field& f, Limb* x, const Limb* p) {
    ISOFORGE_STACK_SCRATCH(scratch, f.limbs());
    Limb* const inverse = scratch.take(f.limbs());
    const Mask finite = f.invert(inverse, p + f.limbs());
    f.mul(x, p, inverse);
    return finite;
}

void make_affine(const Field& f, Limb* r, const Limb* p) {
    affine_x(f, r, p);
    f.copy(r + f.limbs(), f.one());
}

Mask points_equal(const Field& f, const Limb* p, const Limb* q) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [left, right] = scratch.take<2>(f.limbs());
    f.mul(left, p, q + f.limbs());
    f.mul(right, q, p + f.limbs());
    return f.equal(left, right) & ~(is_infinity(f, p) ^ is_infinity(f, q));
}

Mask set_curve(const Field& f, Limb* curve, const Limb* a) {
    set_point(f, curve, a);
    return from_ratio(f, curve);
}

// A = (1 - e2)^2 / (4 e3) - e1 in the symmetric functions of the three x, which are the coefficients of the
// product of the (Z T + X).
Mask curve_through(const Field& f, Limb* curve, const Limb* p, const Limb* q, const Limb* difference) {
    ISOFORGE_STACK_SCRATCH(scratch, 5 * f.limbs());
    const auto e = scratch.take<4>(f.limbs());
    Limb* const t = scratch.take(f.limbs());
    for (Limb* const coefficient : e) f.set_zero(coefficient);
    f.copy(e[0], f.one());
    for (const Limb* point : {p, q, difference}) {
        for (std::size_t i = 3; i > 0; --i) {
            f.mul(t, e[i - 1], point);
            f.mul(e[i], e[i], point + f.limbs());
            f.add(e[i], e[i], t);
        }
        f.mul(e[0], e[0], point + f.limbs());
    }
    f.mul_small(e[3], e[3], 4);
    f.mul(curve + f.limbs(), e[0], e[3]);
    f.sub(t, e[0], e[2]);
    f.sqr(t, t);
    f.mul(curve, e[1], e[3]);
    f.sub(curve, t, curve);
    return from_ratio(f, curve);
}

void to_ratio(const Field& f, Limb* a, Limb* c, const Limb* curve) {
    f.add(a, curve, curve);
    f.sub(a, a, curve + f.limbs());
    f.add(a, a, a);
    f.copy(c, curve + f.limbs());
}

void coefficient(const Field& f, Limb* a, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f));
    const auto [numerator, denominator] = scratch.take<2>(f.limbs());
    to_ratio(f, numerator, denominator, curve);
    affine_x(f, a, numerator);
}

void j_invariant(const Field& f, Limb* j, const Limb* curve) { j_invariant(f, j, curve, f.one()); }

// j = 256 (A^2 - 3C^2)^3 / (C^4 (A^2 - 4C^2)), where the linear coefficient multiplies C^2.
void j_invariant(const Field& f, Limb* j, const Limb* curve, const Limb* linear_coefficient) {
    ISOFORGE_STACK_SCRATCH(scratch, 4 * f.limbs());
    const auto [numerator, denominator, a, c] = scratch.take<4>(f.limbs());
    to_ratio(f, a, c, curve);
    f.sqr(a, a);
    f.sqr(c, c);
    f.mul(c, c, linear_coefficient);
    f.mul_small(numerator, c, 3);
    f.sub(a, a, numerator);
    f.sub(denominator, a, c);
    f.sqr(c, c);
    f.mul(denominator, denominator, c);
    f.sqr(numerator, a);
    f.mul(numerator, numerator, a);
    f.mul_small(numerator, numerator, 256);
    affine_x(f, j, numerator);
}

Mask is_on_curve(const Field& f, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [numerator, denominator] = scratch.take<2>(f.limbs());
    y_squared(f, numerator, denominator, p, curve);
    return f.is_square(numerator);
}

Mask lift(const Field& f, Limb* y, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [numerator, denominator] = scratch.take<2>(f.limbs());
    y_squared(f, numerator, denominator, p, curve);
    f.sqr(denominator, denominator);
    const Mask finite = affine_x(f, numerator, numerator);
    return f.sqrt(y, numerator) & finite;
}

// x(P + Q) and x(P - Q) are the roots of (xP - xQ)^2 T^2 - 2 half T + (xP xQ - 1)^2, where
// half = (xP xQ + 1)(xP + xQ) + 2 A xP xQ. Affine values make the choice of root depend on the points alone.
Mask sum_or_difference(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 5 * f.limbs());
    const auto [sum, gap, product, half, t] = scratch.take<5>(f.limbs());
    const Mask finite = affine_x(f, sum, p) & affine_x(f, gap, q);
    f.mul(product, sum, gap);
    f.add_sub(sum, gap, sum, gap);
    coefficient(f, half, curve);
    f.add(half, half, half);
    f.add(half, half, sum);
    f.mul(half, half, product);
    f.add(half, half, sum);
    f.sub(t, product, f.one());
    f.mul(t, t, gap);
    f.add_sub(sum, t, half, t);
    f.mul(t, t, sum);
    const Mask in_field = f.sqrt(t, t);
    f.add(r, half, t);
    f.sqr(r + f.limbs(), gap);
    return finite & in_field & ~f.is_zero(gap);
}

bool map_isomorphic_vartime(const Field& f, Limb* images, const Limb* points, std::size_t count,
                            const Limb* from, const Limb* to) {
    const std::size_t n = f.limbs();
    ISOFORGE_STACK_SCRATCH(scratch, 5 * n);
    const auto [from_a, to_a, root, scale, t] = scratch.take<5>(n);
    coefficient(f, from_a, from);
    coefficient(f, to_a, to);
    if (!find_isomorphism_vartime(f, root, scale, from_a, to_a)) return false;
    for (std::size_t at = 0; at < 2 * n * count; at += 2 * n) {
        f.mul(t, root, points + at + n);
        f.sub(images + at, points + at, t);
        f.mul(images + at + n, points + at + n, scale);
    }
    return true;
}

}  // namespace isoforge::core
