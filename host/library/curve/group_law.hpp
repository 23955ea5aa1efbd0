// Formulas for full points of y^2 = x^3 + A x^2 + x, for any arithmetic.
#pragma once

#include "host/library/curve/formulas.hpp"

namespace isoforge::core {

// (X : Y : Z) for x = X / Z and y = Y / Z. Infinity is (0 : 1 : 0).
template <class Word>
struct FullPointView {
    static constexpr std::size_t elements = 3;
    Word* x;
    Word* y;
    Word* z;
    constexpr operator FullPointView<const Word>() const { return {x, y, z}; }
};

// A curve as (A : C), which the group law starts from.
template <class Word>
struct RatioView {
    static constexpr std::size_t elements = 2;
    Word* a;
    Word* c;
    constexpr operator RatioView<const Word>() const { return {a, c}; }
};

// Modified Jacobian coordinates, for runs of doublings. The point is (X / Z^2, Y / (2 Z^3)) on the short
// Weierstrass curve of x + A / 3, whose linear coefficient is T / Z^4. Infinity has Z = 0. They need p > 3.
template <class Word>
struct JacobianView {
    static constexpr std::size_t elements = 4;
    Word* x;
    Word* y;
    Word* z;
    Word* t;
    constexpr operator JacobianView<const Word>() const { return {x, y, z, t}; }
};

// r must not lie on the curve.
template <Arithmetic A>
ISOFORGE_FORMULA void to_ratio(const A& f, Out<RatioView, A> r, In<CurveView, A> curve) {
    f.add(r.a, curve.a24, curve.a24);
    f.sub(r.a, r.a, curve.c24);
    f.add(r.a, r.a, r.a);
    f.copy(r.c, curve.c24);
}

template <Arithmetic A>
ISOFORGE_FORMULA void copy_full(const A& f, Out<FullPointView, A> r, In<FullPointView, A> p) {
    f.copy(r.x, p.x);
    f.copy(r.y, p.y);
    f.copy(r.z, p.z);
}

// r = condition ? P : Q.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void select_full(const A& f, Out<FullPointView, A> r, In<FullPointView, A> p,
                                  In<FullPointView, A> q, const typename A::Condition& condition) {
    f.select(r.x, p.x, q.x, condition);
    f.select(r.y, p.y, q.y, condition);
    f.select(r.z, p.z, q.z, condition);
}

// The x-only point under P, right for infinity too. r must not lie on p.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void project(const A& f, Out<PointView, A> r, In<FullPointView, A> p) {
    f.select(r.x, p.y, p.x, f.is_zero(p.z));
    f.copy(r.z, p.z);
}

// The slope of the tangent at a finite point, as rise / run. 4M + 2S.
template <Arithmetic A>
ISOFORGE_FORMULA void tangent_slope(const A& f, ElementOut<A> rise, ElementOut<A> run, In<FullPointView, A> p,
                                    In<RatioView, A> curve, const Temporaries<A, 1>& t) {
    const auto [term] = t;
    f.sqr(term, p.x);
    f.sqr(rise, p.z);
    f.add(rise, rise, term);
    f.add(term, term, term);
    f.add(rise, rise, term);
    f.mul(rise, rise, curve.c);
    f.add(run, p.z, p.z);
    f.mul(term, p.x, curve.a);
    f.mul(term, term, run);
    f.add(rise, rise, term);  // C (3X^2 + Z^2) + 2AXZ
    f.mul(run, run, p.y);
    f.mul(run, run, curve.c);
}

// r = P + Q, right for all points: the chord, or the tangent where there is none. 22M + 4S. r may be p or q.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void add_full(const A& f, Out<FullPointView, A> r, In<FullPointView, A> p,
                               In<FullPointView, A> q, In<RatioView, A> curve, const Temporaries<A, 9>& t) {
    const auto [rise, run, x, y, z, others, u, v, w] = t;
    f.mul(x, p.x, q.z);
    f.mul(y, p.y, q.z);
    f.mul(z, p.z, q.z);
    f.mul(others, q.x, p.z);
    f.add_sub(others, run, others, x);
    f.mul(rise, q.y, p.z);
    f.sub(rise, rise, y);
    const typename A::Condition has_same_x = f.is_zero(run);
    tangent_slope(f, u, v, p, curve, {w});
    f.select(v, v, run, f.is_zero(rise));
    f.select(u, u, rise, f.is_zero(rise));
    f.select(run, v, run, has_same_x);
    f.select(rise, u, rise, has_same_x);

    // With x, y and `others` over the one denominator z, the sum's x is slope^2 - others.
    f.mul(u, z, curve.a);
    f.mul(others, others, curve.c);
    f.add(others, others, u);
    f.mul(x, x, curve.c);
    f.mul(y, y, curve.c);
    f.mul(z, z, curve.c);
    f.sqr(v, run);
    f.sqr(u, rise);
    f.mul(u, u, z);
    f.mul(others, others, v);
    f.sub(u, u, others);
    f.mul(x, x, v);
    f.sub(x, x, u);
    f.mul(x, x, rise);
    f.mul(v, v, run);
    f.mul(y, y, v);
    f.sub(y, x, y);
    f.mul(x, u, run);
    f.mul(z, z, v);

    const Out<FullPointView, A> sum{x, y, z};
    select_full(f, sum, q, sum, f.is_zero(p.z));
    select_full(f, r, p, sum, f.is_zero(q.z));
}

// x(P -+ Q) = (middle +- 2 yP yQ) / gap, where middle = (xP xQ + 1)(xP + xQ) + 2A xP xQ and
// gap = (xP - xQ)^2. This gives those two and `unit`, all times C ZP^2 ZQ^2, where unit is 1 / (ZP ZQ).
// 9M + 1S.
template <Arithmetic A>
ISOFORGE_FORMULA void biquadratic(const A& f, ElementOut<A> middle, ElementOut<A> gap, ElementOut<A> unit,
                                  In<PointView, A> p, In<PointView, A> q, In<RatioView, A> curve,
                                  const Temporaries<A, 2>& t) {
    const auto [xx, u] = t;
    f.mul(middle, p.x, q.z);
    f.mul(gap, q.x, p.z);
    f.add_sub(middle, gap, middle, gap);
    f.sqr(gap, gap);
    f.mul(gap, gap, curve.c);
    f.mul(xx, p.x, q.x);
    f.mul(unit, p.z, q.z);
    f.add(u, xx, unit);
    f.mul(middle, middle, u);
    f.mul(middle, middle, curve.c);
    f.mul(xx, xx, unit);
    f.mul(xx, xx, curve.a);
    f.add(xx, xx, xx);
    f.add(middle, middle, xx);
    f.mul(unit, unit, curve.c);
}

// The x of P + Q and of P - Q, right for all points. 16M + 3S. No output lies on an input.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void xadd_and_sub(const A& f, Out<PointView, A> sum, Out<PointView, A> difference,
                                   In<FullPointView, A> p, In<FullPointView, A> q, In<CurveView, A> curve,
                                   const Temporaries<A, 7>& t) {
    const auto [special, ratio, rest] = carve<PointView, RatioView>(t);
    const auto [cross, u, v] = rest;
    to_ratio(f, ratio, curve);
    biquadratic(f, sum.x, sum.z, cross, {p.x, p.z}, {q.x, q.z}, ratio, {u, v});
    f.mul(cross, cross, p.y);
    f.mul(cross, cross, q.y);
    f.add(cross, cross, cross);
    f.add_sub(difference.x, sum.x, sum.x, cross);
    f.copy(difference.z, sum.z);

    // An output is (0 : 0) where it is a double, or where one of the points is infinity.
    const Out<PointView, A> other{ratio.a, ratio.c};
    project(f, other, p);
    xdbl(f, special, other, curve, rest);
    select(f, special, other, special, f.is_zero(q.z));
    project(f, other, q);
    select(f, special, other, special, f.is_zero(p.z));
    for (const Out<PointView, A> r : {sum, difference}) {
        select(f, other, special, r, f.is_zero(r.x));
        select(f, r, other, r, f.is_zero(r.z));
    }
}

// 6M + 2S, right for every point. r must not lie on p.
template <Arithmetic A>
ISOFORGE_FORMULA void to_jacobian(const A& f, Out<JacobianView, A> r, In<FullPointView, A> p,
                                  In<RatioView, A> curve, const Temporaries<A, 2>& t) {
    const auto [scale, shift] = t;
    f.add(scale, curve.c, curve.c);
    f.add(scale, scale, curve.c);
    f.mul(r.x, p.x, scale);
    f.mul(r.y, p.y, scale);
    f.mul(r.z, p.z, scale);
    f.mul(shift, p.z, curve.a);
    f.add(r.x, r.x, shift);
    f.mul(r.x, r.x, r.z);
    f.sqr(scale, r.z);
    f.mul(r.y, r.y, scale);
    f.add(r.y, r.y, r.y);
    f.sqr(shift, shift);
    f.sub(r.t, scale, shift);
    f.add(shift, shift, shift);
    f.sub(r.t, r.t, shift);
    f.mul(r.t, r.t, scale);  // (1 - A^2 / 3) Z^4
}

// 6M + 1S, right for every point. It does not read p.t. r must not lie on p.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void from_jacobian(const A& f, Out<FullPointView, A> r, In<JacobianView, A> p,
                                    In<RatioView, A> curve, const Temporaries<A, 2>& t) {
    const auto [scale, u] = t;
    f.add(scale, curve.c, curve.c);
    f.add(scale, scale, curve.c);
    f.sqr(r.z, p.z);
    f.mul(u, r.z, curve.a);
    f.mul(r.x, p.x, scale);
    f.sub(r.x, r.x, u);
    f.add(u, p.z, p.z);
    f.mul(r.x, r.x, u);
    f.mul(r.z, r.z, u);
    f.mul(r.z, r.z, scale);
    f.mul(r.y, p.y, scale);
    f.set_one(u);
    f.select(r.y, u, r.y, f.is_zero(r.z));
}

// r = [2]P, right for every point. 4M + 4S and 8 sums, which beats 3M + 5S and 14. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void double_jacobian(const A& f, Out<JacobianView, A> r, In<JacobianView, A> p,
                                      const Temporaries<A, 3>& t) {
    const auto [rise, yy, s] = t;
    f.sqr(s, p.x);
    f.add(rise, s, s);
    f.add(s, s, p.t);
    f.add(rise, rise, s);
    f.sqr(yy, p.y);
    f.mul(r.z, p.y, p.z);
    f.mul(s, p.x, yy);
    f.sqr(yy, yy);
    f.mul(r.t, p.t, yy);
    f.sqr(r.x, rise);
    f.add(r.y, s, s);
    f.sub(r.x, r.x, r.y);
    f.sub(s, s, r.x);
    f.mul(s, s, rise);
    f.add(s, s, s);
    f.sub(r.y, s, yy);
}

}  // namespace isoforge::core
