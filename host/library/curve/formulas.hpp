// x-only formulas on y^2 = x^3 + A x^2 + x, for any arithmetic.
#pragma once

#include "host/library/curve/arithmetic.hpp"

namespace isoforge::core {

// (X : Z), where infinity has Z = 0.
template <class Word>
struct PointView {
    static constexpr std::size_t elements = 2;
    Word* x;
    Word* z;
    constexpr operator PointView<const Word>() const { return {x, z}; }
};

// The Edwards form of a point, (X + Z, X - Z), which is what most formulas start from.
template <class Word>
struct EdwardsView {
    static constexpr std::size_t elements = 2;
    Word* sum;
    Word* difference;
    constexpr operator EdwardsView<const Word>() const { return {sum, difference}; }
};

// A curve, as (A + 2C : 4C).
template <class Word>
struct CurveView {
    static constexpr std::size_t elements = 2;
    Word* a24;
    Word* c24;
    constexpr operator CurveView<const Word>() const { return {a24, c24}; }
};

// Whether the second element of a pair is known to be one, which saves a product.
enum class Scale { projective, affine };

template <Arithmetic A>
ISOFORGE_FORMULA void copy(const A& f, Out<PointView, A> r, In<PointView, A> p) {
    f.copy(r.x, p.x);
    f.copy(r.z, p.z);
}

template <MaskedArithmetic A>
ISOFORGE_FORMULA void set_infinity(const A& f, Out<PointView, A> r) {
    f.set_one(r.x);
    f.set_zero(r.z);
}

// r = condition ? P : Q.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void select(const A& f, Out<PointView, A> r, In<PointView, A> p, In<PointView, A> q,
                             const typename A::Condition& condition) {
    f.select(r.x, p.x, q.x, condition);
    f.select(r.z, p.z, q.z, condition);
}

template <MaskedArithmetic A>
ISOFORGE_FORMULA void swap_if(const A& f, Out<PointView, A> p, Out<PointView, A> q,
                              const typename A::Condition& condition) {
    f.swap_if(p.x, q.x, condition);
    f.swap_if(p.z, q.z, condition);
}

template <Arithmetic A>
ISOFORGE_FORMULA void to_edwards(const A& f, Out<EdwardsView, A> r, In<PointView, A> p) {
    f.add_sub(r.sum, r.difference, p.x, p.z);
}

// The Edwards form of P, in the memory of the point `room`, which may be p.
template <Arithmetic A>
ISOFORGE_FORMULA In<EdwardsView, A> edwards_in(const A& f, Out<PointView, A> room, In<PointView, A> p) {
    to_edwards(f, {room.x, room.z}, p);
    return {room.x, room.z};
}

// r = [2]P. 4M + 2S, right for every point. r may lie on p.
template <Arithmetic A>
ISOFORGE_FORMULA void xdbl_edwards(const A& f, Out<PointView, A> r, In<EdwardsView, A> p,
                                   In<CurveView, A> curve, const Temporaries<A, 2>& t,
                                   Scale curve_scale = Scale::projective) {
    const auto [dd, four_xz] = t;
    f.sqr(r.x, p.sum);
    f.sqr(dd, p.difference);
    f.sub(four_xz, r.x, dd);
    if (curve_scale == Scale::projective) f.mul(dd, dd, curve.c24);
    f.mul(r.x, r.x, dd);  // 4C (X + Z)^2 (X - Z)^2
    f.mul(r.z, four_xz, curve.a24);
    f.add(r.z, r.z, dd);
    f.mul(r.z, r.z, four_xz);  // 4XZ (4C (X - Z)^2 + (A + 2C) 4XZ)
}

// r = P + Q, given P - Q. 4M + 2S. r may lie on p or q, but not on the difference. It gives (0 : 0) if P - Q
// is infinity or (0, 0), and so does any formula that is fed that.
template <Arithmetic A>
ISOFORGE_FORMULA void xadd_edwards(const A& f, Out<PointView, A> r, In<EdwardsView, A> p,
                                   In<EdwardsView, A> q, In<PointView, A> difference,
                                   const Temporaries<A, 2>& t, Scale difference_scale = Scale::projective,
                                   Scale q_scale = Scale::projective) {
    const auto [u, v] = t;
    f.mul(u, p.difference, q.sum);
    if (q_scale == Scale::projective) f.mul(v, p.sum, q.difference);
    f.add_sub(r.x, r.z, u, q_scale == Scale::projective ? v : p.sum);
    f.sqr(r.x, r.x);
    f.sqr(r.z, r.z);
    if (difference_scale == Scale::projective) f.mul(r.x, r.x, difference.z);  // Z- (u + v)^2
    f.mul(r.z, r.z, difference.x);                                             // X- (u - v)^2
}

// r = [2]P. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void xdbl(const A& f, Out<PointView, A> r, In<PointView, A> p, In<CurveView, A> curve,
                           const Temporaries<A, 2>& t, Scale curve_scale = Scale::projective) {
    xdbl_edwards(f, r, edwards_in(f, r, p), curve, t, curve_scale);
}

// r = P + Q. r may be p or q, but not the difference.
template <Arithmetic A>
ISOFORGE_FORMULA void xadd(const A& f, Out<PointView, A> r, In<PointView, A> p, In<PointView, A> q,
                           In<PointView, A> difference, const Temporaries<A, 4>& t) {
    const auto [q_edwards, rest] = carve<EdwardsView>(t);
    to_edwards(f, q_edwards, q);
    xadd_edwards(f, r, edwards_in(f, r, p), q_edwards, difference, rest);
}

// r = [3]P, right for every point: 7M + 5S. r may be p.
// With S = X + Z and D = X - Z, and the Edwards coefficients (a, d) = (A + 2C, A - 2C), it multiplies X and Z
// by the squares of a S^4 - d D^4 -+ 2 S D (a S^2 - d D^2).
template <Arithmetic A>
ISOFORGE_FORMULA void xtpl(const A& f, Out<PointView, A> r, In<PointView, A> p, In<CurveView, A> curve,
                           const Temporaries<A, 5>& t, Scale curve_scale = Scale::projective) {
    const auto [s, d, cross, part, quadric] = t;
    f.add_sub(s, d, p.x, p.z);
    f.sqr(s, s);
    f.sqr(d, d);
    f.add(cross, p.x, p.x);
    f.sqr(cross, cross);
    f.add_sub(quadric, part, s, d);
    f.sub(cross, cross, quadric);  // 2 S D
    f.mul(part, part, curve.a24);  // a (S^2 - D^2)
    if (curve_scale == Scale::projective) f.mul(quadric, d, curve.c24);
    f.add(quadric, curve_scale == Scale::projective ? quadric : d, part);  // a S^2 - d D^2
    f.mul(s, s, part);
    f.mul(d, d, quadric);
    f.mul(cross, cross, quadric);
    f.add(s, s, d);  // a S^4 - d D^4
    f.add_sub(d, s, s, cross);
    f.sqr(s, s);
    f.sqr(d, d);
    f.mul(r.x, p.x, s);
    f.mul(r.z, p.z, d);
}

// (P, Q) = ([2]P, P + Q): the step of a ladder. 8M + 4S.
template <Arithmetic A>
ISOFORGE_FORMULA void xdbladd(const A& f, Out<PointView, A> p, Out<PointView, A> q,
                              In<PointView, A> difference, In<CurveView, A> curve, const Temporaries<A, 2>& t,
                              Scale difference_scale = Scale::projective,
                              Scale curve_scale = Scale::projective) {
    const auto p_edwards = edwards_in(f, p, p);
    xadd_edwards(f, q, p_edwards, edwards_in(f, q, q), difference, t, difference_scale);
    xdbl_edwards(f, p, p_edwards, curve, t, curve_scale);
}

}  // namespace isoforge::core
