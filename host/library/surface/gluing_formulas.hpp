// The first step of a chain, from a product of two curves to a surface, for any arithmetic.
//
// The codomain's dual null point has a zero, so the usual push would lose a coordinate. R + T and R - T, for
// a generator T of order 8, recover it. On each curve, the products of their coordinates are multiples of the
// four quadratic functions in embed() of R alone. So nothing is added, and no point is an exception.
#pragma once

#include "host/library/curve/group_law.hpp"
#include "host/library/surface/formulas.hpp"

namespace isoforge::core {

// Theta coordinates on one curve: the point (X : Z) is (ax X + az Z : bx X + bz Z).
template <class Word>
struct ChartView {
    static constexpr std::size_t elements = 4;
    Word* ax;
    Word* bx;
    Word* az;
    Word* bz;
    constexpr operator ChartView<const Word>() const { return {ax, bx, az, bz}; }
};

// As to_jacobian(), but infinity becomes (1 : 2 : 0), which doubling keeps and embed() needs.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void to_gluing_form(const A& f, Out<JacobianView, A> r, In<FullPointView, A> p,
                                     In<RatioView, A> curve, const Temporaries<A, 2>& t) {
    to_jacobian(f, r, p, curve, t);
    const typename A::Condition is_infinite = f.is_zero(r.z);
    f.set_one(t[0]);
    f.select(r.x, t[0], r.x, is_infinite);
    f.add(t[0], t[0], t[0]);
    f.select(r.y, t[0], r.y, is_infinite);
}

template <Arithmetic A>
ISOFORGE_FORMULA void jacobian_x(const A& f, Out<PointView, A> r, In<JacobianView, A> p) {
    f.copy(r.x, p.x);
    f.sqr(r.z, p.z);
}

// The x of P + Q, for finite points with different x. 9M + 4S.
template <Arithmetic A>
ISOFORGE_FORMULA void jacobian_x_of_sum(const A& f, Out<PointView, A> r, In<JacobianView, A> p,
                                        In<JacobianView, A> q, const Temporaries<A, 4>& t) {
    const auto [both, run, rise, term] = t;
    f.sqr(rise, q.z);
    f.sqr(term, p.z);
    f.mul(r.z, rise, term);
    f.mul(both, p.x, rise);
    f.mul(run, q.x, term);
    f.add_sub(both, run, both, run);
    f.mul(rise, rise, q.z);
    f.mul(rise, rise, p.y);
    f.mul(term, term, p.z);
    f.mul(term, term, q.y);
    f.sub(rise, rise, term);
    f.add(run, run, run);
    f.sqr(run, run);
    f.mul(r.z, r.z, run);
    f.mul(both, both, run);
    f.sqr(r.x, rise);
    f.sub(r.x, r.x, both);
}

// r = (x(P) - x(Q)) ZP ZQ.
template <Arithmetic A>
ISOFORGE_FORMULA void x_gap(const A& f, ElementOut<A> r, In<PointView, A> p, In<PointView, A> q,
                            const Temporaries<A, 1>& t) {
    f.mul(r, p.x, q.z);
    f.mul(t[0], q.x, p.z);
    f.sub(r, r, t[0]);
}

// 4M. r must not lie on p.
template <Arithmetic A>
ISOFORGE_FORMULA void apply_chart(const A& f, Out<PointView, A> r, In<PointView, A> p, In<ChartView, A> chart,
                                  const Temporaries<A, 1>& t) {
    f.mul(r.x, chart.ax, p.x);
    f.mul(t[0], chart.az, p.z);
    f.add(r.x, r.x, t[0]);
    f.mul(r.z, chart.bx, p.x);
    f.mul(t[0], chart.bz, p.z);
    f.add(r.z, r.z, t[0]);
}

// The chart that sends a basis P, Q of the 4-torsion to (1 : 0) and (1 : 1), and P + [2]Q to (0 : 1). It
// sends P + Q to `pairing`, which is (1 : i) or (1 : -i) as their Weil pairing is.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void fit_chart(const A& f, Out<ChartView, A> chart, Out<PointView, A> pairing,
                                In<JacobianView, A> p, In<JacobianView, A> q, In<JacobianView, A> twice_q,
                                const Temporaries<A, 8>& t) {
    const auto [to_one, point, rest] = carve<PointView, PointView>(t);
    const auto vanish_at_point = [&f, one = to_one, zero = point, &t](ElementOut<A> x, ElementOut<A> z,
                                                                      ElementOut<A> value_at_one) {
        x_gap(f, value_at_one, one, zero, {t[7]});
        f.copy(x, zero.z);
        f.set_zero(z);
        f.sub(z, z, zero.x);
    };
    jacobian_x(f, to_one, q);
    jacobian_x_of_sum(f, point, p, twice_q, rest);
    vanish_at_point(chart.ax, chart.az, rest[0]);
    jacobian_x(f, point, p);
    vanish_at_point(chart.bx, chart.bz, rest[1]);
    const Out<ThetaView, A> rows{chart.ax, chart.az, chart.bx, chart.bz};
    theta_mul(f, rows, rows, {rest[1], rest[1], rest[0], rest[0]});
    jacobian_x_of_sum(f, point, p, q, rest);
    apply_chart(f, pairing, point, chart, rest);
}

// (a^2 + b^2, a^2 - b^2, 2ab) in the first three of r. 1M + 2S. r must not lie on p.
template <Arithmetic A>
ISOFORGE_FORMULA void even_squares(const A& f, Out<ThetaView, A> r, In<PointView, A> p) {
    f.sqr(r.a, p.x);
    f.sqr(r.b, p.z);
    f.add_sub(r.a, r.b, r.a, r.b);
    f.mul(r.c, p.x, p.z);
    f.add(r.c, r.c, r.c);
}

// A point of one curve in projective 3-space: those three of its theta coordinates, and its y. 6M + 3S.
template <Arithmetic A>
ISOFORGE_FORMULA void embed(const A& f, Out<ThetaView, A> r, In<JacobianView, A> p, In<ChartView, A> chart,
                            const Temporaries<A, 2>& t) {
    const Out<PointView, A> theta{t[0], t[1]};
    f.sqr(r.a, p.z);
    apply_chart(f, theta, {p.x, r.a}, chart, {r.b});
    even_squares(f, r, theta);
    f.mul(r.d, p.y, p.z);
}

// The two halves of a point of the product, embedded and multiplied. 16M + 6S. r must not lie on them.
template <Arithmetic A>
ISOFORGE_FORMULA void embed_halves(const A& f, Out<ThetaView, A> r, In<JacobianView, A> first,
                                   In<JacobianView, A> second, In<ChartView, A> first_chart,
                                   In<ChartView, A> second_chart, const Temporaries<A, 6>& t) {
    const auto [other, rest] = carve<ThetaView>(t);
    embed(f, r, first, first_chart, rest);
    embed(f, other, second, second_chart, rest);
    theta_mul(f, r, r, other);
}

// The gluing with kernel [4]U and [4]V, from embed_halves() of those points of order 8. The last coordinate
// of `dual` is zero, and the step is wrong if another is, or the first of `scale`. To push a point, give
// theta_push() its embed_halves() and this scale.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void gluing_step(const A& f, Out<ThetaView, A> dual, Out<ThetaView, A> scale,
                                  In<ThetaView, A> u, In<ThetaView, A> v, In<ChartView, A> first_chart,
                                  In<ChartView, A> second_chart, const Temporaries<A, 8>& t) {
    const auto [zero, other, rest] = carve<ThetaView, ThetaView>(t);
    even_squares(f, zero, {first_chart.ax, first_chart.bx});
    even_squares(f, other, {second_chart.ax, second_chart.bx});
    x_gap(f, zero.d, {first_chart.ax, first_chart.az}, {first_chart.bx, first_chart.bz}, {dual.d});
    x_gap(f, other.d, {second_chart.ax, second_chart.az}, {second_chart.bx, second_chart.bz}, {dual.d});
    theta_mul(f, zero, zero, other);

    // U over the embedded zero, but times the charts' determinants in the last place.
    f.mul(other.a, zero.b, zero.c);
    f.mul(other.b, zero.a, zero.c);
    f.mul(other.c, zero.a, zero.b);
    f.mul(other.d, other.c, zero.c);
    f.mul(other.d, other.d, zero.d);
    theta_mul(f, scale, u, other);

    f.mul(dual.a, u.a, v.a);
    f.mul(dual.b, u.b, v.a);
    f.mul(dual.c, u.a, v.c);
    f.mul(dual.d, u.c, v.a);
    theta_mul(f, scale, scale, {dual.d, dual.d, dual.c, dual.c});
    f.set_zero(dual.d);
}

}  // namespace isoforge::core
