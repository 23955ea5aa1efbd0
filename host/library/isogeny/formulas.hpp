// Vélu's formulas for odd degree, for any arithmetic. They are those of Costello and Hisil, "A simple and
// compact algorithm for SIDH with arbitrary degree isogenies". A kernel is given by the Edwards forms of the
// first count = (degree - 1) / 2 multiples of its generator.
#pragma once

#include <algorithm>

#include "host/library/curve/ladders.hpp"

namespace isoforge::core {

template <class A>
using KernelOut = Row<EdwardsView, typename A::Word>;
template <class A>
using KernelIn = Row<EdwardsView, const typename A::Word>;

// A curve as its Edwards coefficients, (A + 2C, A - 2C).
template <class Word>
struct EdwardsCurveView {
    static constexpr std::size_t elements = 2;
    Word* a;
    Word* d;
    constexpr operator EdwardsCurveView<const Word>() const { return {a, d}; }
};

template <Arithmetic A>
ISOFORGE_FORMULA void to_edwards_curve(const A& f, Out<EdwardsCurveView, A> r, In<CurveView, A> curve) {
    f.sub(r.d, curve.a24, curve.c24);
    f.copy(r.a, curve.a24);
}

// The multiples 1, 1 + step, 1 + 2 step, … of [scale]P, of which there are `count`.
struct SpacedMultiples {
    std::size_t count;
    std::size_t step = 1;
    std::size_t scale = 1;
};

// Writes the multiples at the positions walker, walker + walkers, … of the progression. The walkers are
// independent of each other, and each multiple costs one differential addition. P has an odd order, above
// every multiple.
template <Arithmetic A>
void kps_velu(const A& f, KernelOut<A> multiples, SpacedMultiples progression, In<PointView, A> p,
              In<CurveView, A> curve, const Temporaries<A, 16>& t, std::size_t walker = 0,
              std::size_t walkers = 1) {
    if (walker >= progression.count) return;
    auto [previous, current, next, room, rest] = carve<PointView, PointView, PointView, PointView>(t);
    const std::size_t first = 1 + walker * progression.step;
    const std::size_t step = walkers * progression.step;

    const auto q = next;
    xmul_public(f, q, p, progression.scale, curve, rest);
    xmul_public(f, current, q, first, curve, rest);
    to_edwards(f, multiples[walker], current);
    if (walker + walkers >= progression.count) return;
    xmul_public(f, room, q, step, curve, rest);
    const auto stride = edwards_in(f, room, room);
    if (first != step) xmul_public(f, previous, q, step - first, curve, rest);

    for (std::size_t at = walker; at + walkers < progression.count; at += walkers) {
        if (at == walker && first == step) {
            xdbl_edwards(f, next, stride, curve, rest);
        } else {
            xadd_edwards(f, next, multiples[at], stride, previous, rest);
        }
        to_edwards(f, multiples[at + walkers], next);
        std::swap(previous, current);
        std::swap(current, next);
    }
}

// The products of the first elements of `count` >= 1 pairs, and of the second. r may be the first pair.
template <Arithmetic A, template <class> class Pair>
ISOFORGE_FORMULA void multiply_pairs(const A& f, Out<Pair, A> r, Row<Pair, const typename A::Word> pairs,
                                     std::size_t count) {
    const auto [firsts, seconds] = r;
    for (std::size_t i = 0; i < count; ++i) {
        const auto [first, second] = pairs[i];
        i == 0 ? f.copy(firsts, first) : f.mul(firsts, firsts, first);
        i == 0 ? f.copy(seconds, second) : f.mul(seconds, seconds, second);
    }
}

// r = base^degree * product^8, where the product joins the power before its last three squarings.
template <Arithmetic A>
ISOFORGE_FORMULA void velu_coefficient(const A& f, ElementOut<A> r, ElementIn<A> base, std::uint32_t degree,
                                       ElementIn<A> product) {
    const std::uint32_t top = std::bit_floor(degree);
    f.copy(r, top < 8 ? product : base);
    for (std::uint32_t bit = std::max(top, 8U); bit != 0; bit /= 2) {
        if (bit < std::max(top, 8U)) {
            f.sqr(r, r);
            if ((degree & bit) != 0) f.mul(r, r, base);
        }
        if (bit == 8 && top >= 8) f.mul(r, r, product);
    }
}

// The codomain (Meyer and Reith, "A faster way to the CSIDH"). The Edwards coefficients (a, d) go to
// a^degree prod (X + Z)^8 and d^degree prod (X - Z)^8. r may be the curve.
template <Arithmetic A>
ISOFORGE_FORMULA void xisog_velu(const A& f, Out<CurveView, A> r, In<CurveView, A> curve, KernelIn<A> kernel,
                                 std::uint32_t degree, const Temporaries<A, 4>& t) {
    const auto [edwards, products, rest] = carve<EdwardsCurveView, EdwardsView>(t);
    to_edwards_curve(f, edwards, curve);
    multiply_pairs(f, products, kernel, degree / 2);
    velu_coefficient(f, r.a24, edwards.a, degree, products.sum);
    velu_coefficient(f, r.c24, edwards.d, degree, products.difference);
    f.sub(r.c24, r.a24, r.c24);
}

// The products of (X X_k - Z Z_k) and of (X Z_k - Z X_k) over `count` >= 1 kernel points, up to one factor.
// 4M for each kernel point. `products` overlaps no input.
template <Arithmetic A>
ISOFORGE_FORMULA void velu_products(const A& f, Out<PointView, A> products, In<EdwardsView, A> p,
                                    KernelIn<A> kernel, std::size_t count, const Temporaries<A, 2>& t) {
    const auto [u, v] = t;
    for (std::size_t k = 0; k < count; ++k) {
        const In<EdwardsView, A> multiple = kernel[k];
        f.mul(u, p.difference, multiple.sum);
        f.mul(v, p.sum, multiple.difference);
        if (k == 0) {
            f.add_sub(products.x, products.z, u, v);
        } else {
            f.add_sub(u, v, u, v);
            f.mul(products.x, products.x, u);
            f.mul(products.z, products.z, v);
        }
    }
}

// The image of P from the products over the whole kernel, which it overwrites. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void velu_image(const A& f, Out<PointView, A> r, In<PointView, A> p,
                                 Out<PointView, A> products) {
    f.sqr(products.x, products.x);
    f.sqr(products.z, products.z);
    f.mul(r.x, p.x, products.x);
    f.mul(r.z, p.z, products.z);
}

// r = phi(P). 4 count M + 2S, right for every point. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void xeval_velu(const A& f, Out<PointView, A> r, In<PointView, A> p, KernelIn<A> kernel,
                                 std::size_t count, const Temporaries<A, 6>& t) {
    const auto [edwards, products, rest] = carve<EdwardsView, PointView>(t);
    to_edwards(f, edwards, p);
    velu_products(f, products, edwards, kernel, count, rest);
    velu_image(f, r, p, products);
}

}  // namespace isoforge::core
