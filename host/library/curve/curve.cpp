// Coefficients, invariants, y-coordinates and isomorphisms.
#include "host/library/curve/curve.hpp"

#include "host/library/curve/group_law.hpp"
#include "host/library/curve/invariant.hpp"

namespace isoforge::core {
namespace {

// r = a / b. Returns whether b is nonzero; if not, r is zero.
Mask divide(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 1);
    const auto [inverse] = t;
    const Mask is_defined = f.invert(inverse, b);
    f.mul(r, a, inverse);
    return is_defined;
}

// From (A : C) to (A + 2C : 4C), in place. Returns whether the curve is nonsingular.
Mask from_ratio(const Field& f, CurveView<Limb> curve) {
    f.add(curve.c24, curve.c24, curve.c24);
    f.add(curve.a24, curve.a24, curve.c24);
    f.add(curve.c24, curve.c24, curve.c24);
    return ~(f.is_zero(curve.a24) | f.is_zero(curve.c24) | f.equal(curve.a24, curve.c24));
}

// y^2 = numerator / denominator^2, where the denominator is C Z^2.
void y_squared(const Field& f, Limb* numerator, Limb* denominator, PointView<const Limb> p,
               CurveView<const Limb> curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 4 * f.limbs());
    const auto [a, c, xz, t] = scratch.take<4>(f.limbs());
    to_ratio(f, a, c, curve);
    f.mul(xz, p.x, p.z);
    f.sqr(t, p.z);
    f.mul(denominator, t, c);
    f.sqr(t, p.x);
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
    return divide(f, x, point_at(f, p).x, point_at(f, p).z);
}

void make_affine(const Field& f, Limb* r, const Limb* p) {
    affine_x(f, point_at(f, r).x, p);
    f.set_one(point_at(f, r).z);
}

Mask points_equal(const Field& f, const Limb* p, const Limb* q) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [left, right] = scratch.take<2>(f.limbs());
    f.mul(left, point_at(f, p).x, point_at(f, q).z);
    f.mul(right, point_at(f, q).x, point_at(f, p).z);
    return f.equal(left, right) & ~(is_infinity(f, p) ^ is_infinity(f, q));
}

Mask set_curve(const Field& f, Limb* curve, const Limb* a) {
    set_point(f, curve, a);
    return from_ratio(f, curve_at(f, curve));
}

// A = (1 - e2)^2 / (4 e3) - e1 in the symmetric functions of the three x, which are the coefficients of the
// product of the (Z T + X).
Mask curve_through(const Field& f, Limb* curve, const Limb* p, const Limb* q, const Limb* difference) {
    ISOFORGE_STACK_SCRATCH(scratch, 5 * f.limbs());
    const auto e = scratch.take<4>(f.limbs());
    Limb* const t = scratch.take(f.limbs());
    for (Limb* const coefficient : e) f.set_zero(coefficient);
    f.copy(e[0], f.one());
    for (const auto [x, z] : {point_at(f, p), point_at(f, q), point_at(f, difference)}) {
        for (std::size_t i = 3; i > 0; --i) {
            f.mul(t, e[i - 1], x);
            f.mul(e[i], e[i], z);
            f.add(e[i], e[i], t);
        }
        f.mul(e[0], e[0], z);
    }
    const auto [a, c] = curve_at(f, curve);
    f.mul_small(e[3], e[3], 4);
    f.mul(c, e[0], e[3]);
    f.sub(t, e[0], e[2]);
    f.sqr(t, t);
    f.mul(a, e[1], e[3]);
    f.sub(a, t, a);
    return from_ratio(f, {a, c});
}

void to_ratio(const Field& f, Limb* a, Limb* c, CurveView<const Limb> curve) { to_ratio(f, {a, c}, curve); }

void coefficient(const Field& f, Limb* a, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [numerator, denominator] = scratch.take<2>(f.limbs());
    to_ratio(f, numerator, denominator, curve_at(f, curve));
    divide(f, a, numerator, denominator);
}

void j_invariant(const Field& f, Limb* j, const Limb* curve) { j_invariant(f, j, curve, f.one()); }

void j_invariant(const Field& f, Limb* j, const Limb* curve, const Limb* linear_coefficient) {
    ISOFORGE_STACK_SCRATCH(scratch, 4 * f.limbs());
    const auto [numerator, denominator, a, c] = scratch.take<4>(f.limbs());
    j_quotient(f, numerator, denominator, curve_at(f, curve), linear_coefficient, {a, c});
    divide(f, j, numerator, denominator);
}

Mask is_on_curve(const Field& f, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [numerator, denominator] = scratch.take<2>(f.limbs());
    y_squared(f, numerator, denominator, point_at(f, p), curve_at(f, curve));
    return f.is_square(numerator);
}

Mask lift(const Field& f, Limb* y, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [numerator, denominator] = scratch.take<2>(f.limbs());
    y_squared(f, numerator, denominator, point_at(f, p), curve_at(f, curve));
    f.sqr(denominator, denominator);
    const Mask finite = divide(f, numerator, numerator, denominator);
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
    f.add(point_at(f, r).x, half, t);
    f.sqr(point_at(f, r).z, gap);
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
    for (std::size_t i = 0; i < count; ++i) {
        const PointView point = row_at<PointView>(f, points)[i];
        const PointView image = row_at<PointView>(f, images)[i];
        f.mul(t, root, point.z);
        f.sub(image.x, point.x, t);
        f.mul(image.z, point.z, scale);
    }
    return true;
}

}  // namespace isoforge::core
