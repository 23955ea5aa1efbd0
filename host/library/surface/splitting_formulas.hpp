// From a surface that is a product to its two curves, for any arithmetic.
#pragma once

#include "host/library/curve/formulas.hpp"
#include "host/library/surface/formulas.hpp"

namespace isoforge::core {

// A surface is a product exactly when one of ten quadrics in its null point is zero. After a step from a
// surface that is none, only the first four can be: ad + bc, ac + bd, ab + cd and a^2 + b^2 + c^2 + d^2.
inline constexpr std::size_t quadric_count = 10;
inline constexpr std::size_t splitting_count = 4;

// 6M + 4S.
template <Arithmetic A>
ISOFORGE_FORMULA void find_quadrics(const A& f, const Temporaries<A, quadric_count>& r,
                                    In<ThetaView, A> null) {
    theta_mul(f, {r[0], r[1], r[7], r[8]}, {null.a, null.a, null.b, null.b},
              {null.d, null.c, null.c, null.d});
    f.mul(r[2], null.a, null.b);
    f.mul(r[9], null.c, null.d);
    for (std::size_t i = 0; i < 3; ++i) f.add_sub(r[i], r[7 + i], r[i], r[7 + i]);
    to_squared(f, {r[3], r[4], r[5], r[6]}, null);
}

// Changes coordinates so that ad = bc at the null point. vanishes[k] is whether quadric k does, and i is a
// root of -1. 2M.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void to_product_coordinates(const A& f, Out<ThetaView, A> p,
                                             const typename A::Condition* vanishes, ElementIn<A> i,
                                             const Temporaries<A, 5>& t) {
    const auto [turned, rest] = carve<ThetaView>(t);
    const auto [zero] = rest;
    f.set_zero(zero);
    f.mul(turned.b, p.b, i);
    f.mul(turned.c, p.c, i);
    f.sub(turned.d, zero, p.d);
    hadamard(f, turned, {p.a, turned.b, turned.c, turned.d});
    f.swap_if(p.c, p.d, vanishes[1]);
    f.swap_if(p.b, p.c, vanishes[2]);
    f.swap_if(p.c, p.d, vanishes[2]);
    f.select(p.a, turned.a, p.a, vanishes[3]);
    f.select(p.b, turned.b, p.b, vanishes[3]);
    f.select(p.c, turned.c, p.c, vanishes[3]);
    f.select(p.d, turned.d, p.d, vanishes[3]);
    f.sub(p.d, zero, p.d);
}

// In product coordinates, a point is the matrix of the products of its halves' coordinates. The second factor
// is read as the first, from the transpose.
template <class Word>
constexpr ThetaView<Word> for_factor(ThetaView<Word> p, std::size_t factor) {
    return factor == 0 ? p : ThetaView<Word>{p.a, p.c, p.b, p.d};
}

// The first factor, up to a twist: A = 2 (c^4 + a^4) / (c^4 - a^4). 4S.
template <Arithmetic A>
ISOFORGE_FORMULA void first_curve(const A& f, Out<CurveView, A> r, In<ThetaView, A> null) {
    f.sqr(r.a24, null.c);
    f.sqr(r.a24, r.a24);
    f.sqr(r.c24, null.a);
    f.sqr(r.c24, r.c24);
    f.sub(r.c24, r.a24, r.c24);
}

// The half of a point on it. The columns (a : c) and (b : d) are that half, but one may be zero. 2M.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void first_half(const A& f, Out<PointView, A> r, In<ThetaView, A> p, In<ThetaView, A> null) {
    f.select(r.x, p.d, p.c, f.is_zero(p.a));
    f.select(r.x, r.x, p.c, f.is_zero(p.c));
    f.select(r.z, p.b, p.a, f.is_zero(p.c));
    f.select(r.z, r.z, p.a, f.is_zero(p.a));
    f.mul(r.x, r.x, null.a);
    f.mul(r.z, r.z, null.c);
    f.add_sub(r.x, r.z, r.x, r.z);
}

}  // namespace isoforge::core
