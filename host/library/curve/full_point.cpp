// The formulas of group_law.hpp on stored points, and the ways from x-only points to full ones.
#include "host/library/curve/full_point.hpp"

#include "host/library/curve/boundary.hpp"

namespace isoforge::core {
namespace {

void select_full_point(const Field& f, Limb* r, const Limb* p, const Limb* q, Mask condition) {
    select_limbs(r, p, q, full_point_limbs(f), condition);
}

}  // namespace

void recover_y(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference,
               const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 7);
    const auto [ratio, rest] = carve<RatioView>(t);
    const auto [middle, gap, scale, u, v] = rest;
    const FullPointView known = full_point_at(f, p);
    const PointView third = point_at(f, difference);
    const auto [x, y, z] = full_point_at(f, r);
    to_ratio(f, ratio, curve_at(f, curve));
    biquadratic(f, middle, gap, scale, {known.x, known.z}, point_at(f, q), ratio, {u, v});
    f.mul(gap, gap, third.x);
    f.mul(middle, middle, third.z);
    f.sub(y, gap, middle);
    f.mul(scale, scale, third.z);
    f.mul(scale, scale, known.y);
    f.add(scale, scale, scale);

    const Mask is_small = f.is_zero(known.y) | f.is_zero(known.z);
    f.select(y, f.zero(), y, is_small);
    f.select(scale, f.one(), scale, is_small);
    f.mul(x, point_at(f, q).x, scale);
    f.mul(z, point_at(f, q).z, scale);
    select_full_point(f, r, p, r, is_infinity(f, difference));
    set_full_infinity_if(f, r, is_infinity(f, q));
}

void set_full_point(const Field& f, Limb* r, const Limb* x, const Limb* y) {
    copy_full(f, full_point_at(f, r), {x, y, f.one()});
}

void set_full_infinity(const Field& f, Limb* r) {
    copy_full(f, full_point_at(f, r), {f.zero(), f.one(), f.zero()});
}

void set_full_infinity_if(const Field& f, Limb* r, Mask condition) {
    const FullPointView point = full_point_at(f, r);
    select_full(f, point, {f.zero(), f.one(), f.zero()}, point, condition);
}

Mask affine_xy(const Field& f, Limb* x, Limb* y, const Limb* p) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 1);
    const auto [inverse] = t;
    const FullPointView point = full_point_at(f, p);
    const Mask is_finite = f.invert(inverse, point.z);
    f.mul(x, point.x, inverse);
    f.mul(y, point.y, inverse);
    return is_finite;
}

Mask full_points_equal(const Field& f, const Limb* p, const Limb* q) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 2);
    const auto [left, right] = t;
    const FullPointView a = full_point_at(f, p);
    const FullPointView b = full_point_at(f, q);
    f.mul(left, a.x, b.z);
    f.mul(right, b.x, a.z);
    const Mask has_same_x = f.equal(left, right);
    f.mul(left, a.y, b.z);
    f.mul(right, b.y, a.z);
    return has_same_x & f.equal(left, right) & ~(f.is_zero(a.z) ^ f.is_zero(b.z));
}

// C (Y^2 Z - X (X^2 + Z^2)) = A X^2 Z.
Mask is_full_point_on_curve(const Field& f, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 5);
    const auto [a, c, left, right, term] = t;
    const auto [x, y, z] = full_point_at(f, p);
    to_ratio(f, a, c, curve_at(f, curve));
    f.sqr(right, x);
    f.sqr(term, z);
    f.add(term, term, right);
    f.mul(term, term, x);
    f.sqr(left, y);
    f.mul(left, left, z);
    f.sub(left, left, term);
    f.mul(left, left, c);
    f.mul(right, right, z);
    f.mul(right, right, a);
    return f.equal(left, right) & ~(f.is_zero(y) & f.is_zero(z));
}

Mask lift_point(const Field& f, Limb* r, const Limb* p, const Limb* curve) {
    const auto [x, y, z] = full_point_at(f, r);
    const Mask has_y = lift(f, y, p, curve);
    f.copy(x, point_at(f, p).x);
    f.copy(z, point_at(f, p).z);
    f.mul(y, y, z);
    set_full_infinity_if(f, r, ~has_y);
    return has_y | is_infinity(f, p);
}

isoforge_status lift_basis(const Field& f, Limb* r, const Limb* basis, const Limb* curve) {
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 3 * size);
    Limb* const points = scratch.take(3 * size);
    Limb* const second = r + full_point_limbs(f);
    const Limb* const difference = basis + 2 * size;

    // The root is taken for Q if P has too small an order to recover from.
    std::copy_n(basis, 2 * size, points);
    double_point(f, points + 2 * size, basis, curve);
    const Mask is_turned = is_infinity(f, points + 2 * size);
    swap_limbs_if(points, points + size, size, is_turned);
    const Mask is_lifted = lift_point(f, r, points, curve);
    recover_y(f, second, r, points + size, difference, curve);
    Mask fits = is_full_point_on_curve(f, second, curve);
    swap_limbs_if(r, second, full_point_limbs(f), is_turned);

    project_basis(f, points, r, second, curve);
    for (std::size_t at = 0; at < 3 * size; at += size) fits &= points_equal(f, points + at, basis + at);
    set_full_infinity_if(f, r, ~(is_lifted & fits));
    set_full_infinity_if(f, second, ~(is_lifted & fits));
    return static_cast<isoforge_status>(status_unless(is_lifted, ISOFORGE_NOT_ON_CURVE) |
                                        status_unless(fits | ~is_lifted, ISOFORGE_NOT_A_BASIS));
}

void project_basis(const Field& f, Limb* basis, const Limb* p, const Limb* q, const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 7);
    const Row points = row_at<PointView>(f, basis);
    xadd_and_sub(f, points[0], points[2], full_point_at(f, p), full_point_at(f, q), curve_at(f, curve), t);
    project(f, points[0], full_point_at(f, p));
    project(f, points[1], full_point_at(f, q));
}

void negate_full_point(const Field& f, Limb* r, const Limb* p) {
    copy_full_point(f, r, p);
    f.negate(full_point_at(f, r).y, full_point_at(f, r).y);
}

void add_full_points(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 11);
    const auto [ratio, rest] = carve<RatioView>(t);
    to_ratio(f, ratio, curve_at(f, curve));
    add_full(f, full_point_at(f, r), full_point_at(f, p), full_point_at(f, q), ratio, rest);
}

void subtract_full_points(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, full_point_limbs(f));
    Limb* const negative = scratch.take(full_point_limbs(f));
    negate_full_point(f, negative, q);
    add_full_points(f, r, p, negative, curve);
}

// The ladder ends with [k]P and [k + 1]P, whose x is that of -P - [k]P.
void multiply_full_point(const Field& f, Limb* r, const Limb* p, Scalar k, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, full_point_limbs(f) + 4 * point_limbs(f) + 2 * f.limbs());
    Limb* const negative = scratch.take(full_point_limbs(f));
    const auto [base, own_curve, low, high] = scratch.take<4>(point_limbs(f));
    const auto t = scratch.take<2>(f.limbs());
    project_point(f, low, p);
    const Scale scale = prepare_for_ladder(f, base, low, k.bits);
    prepare_for_ladder(f, own_curve, curve, k.bits);
    set_infinity(f, low);
    copy_point(f, high, base);
    for (std::size_t i = k.bits; i > 0; --i) {
        swap_limbs_if(low, high, point_limbs(f), k.flip(i));
        xdbladd(f, point_at(f, low), point_at(f, high), point_at(f, base), curve_at(f, own_curve), t, scale,
                scale);
    }
    const Mask is_odd = k.flip(0);
    swap_limbs_if(low, high, point_limbs(f), is_odd);

    // Points of order 1 and 2 go by the parity of k.
    const Mask is_small = is_full_infinity(f, p) | f.is_zero(full_point_at(f, p).y);
    negate_full_point(f, negative, p);
    recover_y(f, r, negative, low, high, curve);
    set_full_infinity_if(f, negative, ~is_odd);
    select_full_point(f, r, negative, r, is_small);
}

}  // namespace isoforge::core
