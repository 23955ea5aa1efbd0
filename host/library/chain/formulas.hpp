// The steps of degree 2, 3 and 4, for any arithmetic. Those of 3 and 4 are Costello and Hisil's, "A simple
// and compact algorithm for SIDH with arbitrary degree isogenies".
#pragma once

#include "host/library/curve/group_law.hpp"
#include "host/library/isogeny/formulas.hpp"

namespace isoforge::core {

// (X : Z) -> (xx X^2 + xz XZ + zz Z^2 : over_xz XZ + over_zz Z^2), which is any 2-isogeny, whatever its
// kernel and its models.
template <class Word>
struct TwoIsogenyView {
    static constexpr std::size_t elements = 5;
    Word* xx;
    Word* xz;
    Word* zz;
    Word* over_xz;
    Word* over_zz;
    constexpr operator TwoIsogenyView<const Word>() const { return {xx, xz, zz, over_xz, over_zz}; }
};

// (X + Z, X - Z, 4Z^2), for the kernel (X : Z).
template <class Word>
struct FourIsogenyView {
    static constexpr std::size_t elements = 3;
    Word* sum;
    Word* difference;
    Word* four_zz;
    constexpr operator FourIsogenyView<const Word>() const { return {sum, difference, four_zz}; }
};

// The 2-isogeny from y^2 = x^3 + a x^2 + c x with a kernel x0 other than 0. It is the map
// x -> -x (x x0 - c) / (c (x - x0)), onto the Montgomery curve with (A + 2) / 4 = x0^2 / c. 3M + 1S.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void xisog2(const A& f, Out<TwoIsogenyView, A> map, Out<CurveView, A> codomain,
                             In<PointView, A> kernel, ElementIn<A> c) {
    f.set_zero(map.zz);
    f.sub(map.xx, map.zz, kernel.x);
    f.mul(map.xz, kernel.z, c);
    f.copy(map.over_xz, map.xz);
    f.mul(map.over_zz, map.xx, c);
    f.sqr(codomain.a24, kernel.x);
    f.mul(codomain.c24, map.xz, kernel.z);
}

// r = phi(P). 6M + 2S. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void xeval2(const A& f, Out<PointView, A> r, In<PointView, A> p, In<TwoIsogenyView, A> map,
                             const Temporaries<A, 3>& t) {
    const auto [xz, zz, term] = t;
    f.mul(xz, p.x, p.z);
    f.sqr(zz, p.z);
    f.sqr(r.x, p.x);
    f.mul(r.x, r.x, map.xx);
    f.mul(term, xz, map.xz);
    f.add(r.x, r.x, term);
    f.mul(term, zz, map.zz);
    f.add(r.x, r.x, term);
    f.mul(xz, xz, map.over_xz);
    f.mul(zz, zz, map.over_zz);
    f.add(r.z, xz, zz);
}

// Where `condition` holds, makes the map x -> (outer x^2 + middle x + outer) / (scale x), whose kernel is the
// origin.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void set_map_at_origin_if(const A& f, Out<TwoIsogenyView, A> map, ElementIn<A> outer,
                                           ElementIn<A> middle, ElementIn<A> scale,
                                           const typename A::Condition& condition, ElementOut<A> t) {
    f.select(map.xx, outer, map.xx, condition);
    f.select(map.xz, middle, map.xz, condition);
    f.select(map.zz, outer, map.zz, condition);
    f.select(map.over_xz, scale, map.over_xz, condition);
    f.set_zero(t);
    f.select(map.over_zz, t, map.over_zz, condition);
}

// A 2-isogeny with any kernel, from the curve whose coefficient is `a`, for an arithmetic with square roots.
// The kernel (0, 0) leads to y^2 = x (x - (A + 2)) (x - (A - 2)). That has a Montgomery model at each root
// whose distances to the other two multiply to a square, and x -> (x - root) / scale leads there. `linear` is
// the codomain's coefficient of x, which is one unless there is no such model.
template <MaskedArithmetic A>
void xisog2_anywhere(const A& f, Out<TwoIsogenyView, A> map, Out<CurveView, A> codomain, ElementOut<A> linear,
                     In<PointView, A> kernel, ElementIn<A> a, const Temporaries<A, 6>& t) {
    const auto [plus, minus, root, square, scale, u] = t;
    xisog2(f, map, codomain, kernel, f.one());
    f.set_small(u, 2);
    f.add_sub(plus, minus, a, u);
    f.set_zero(root);
    f.mul(square, plus, minus);
    typename A::Condition has_model = f.is_square(square);
    for (ElementIn<A> other : {plus, minus}) {
        f.mul_small(u, other, 4);
        if (other == minus) f.negate(u, u);
        const typename A::Condition takes = ~has_model & f.is_square(u);
        f.select(root, other, root, takes);
        f.select(square, u, square, takes);
        has_model = has_model | takes;
    }
    f.sqrt(scale, square);
    f.select(scale, scale, f.one(), has_model);

    const typename A::Condition is_origin = f.is_zero(kernel.x);
    ElementOut<A> const middle = plus;
    f.sub(middle, a, root);
    set_map_at_origin_if(f, map, f.one(), middle, scale, is_origin, u);
    f.select(linear, square, f.one(), is_origin & ~has_model);
    // The new coefficient is (3 root - 2A) / scale.
    f.sub(u, scale, middle);
    f.add(u, u, u);
    f.add(u, u, root);
    f.select(codomain.a24, u, codomain.a24, is_origin);
    f.mul_small(u, scale, 4);
    f.select(codomain.c24, u, codomain.c24, is_origin);
}

// A 4-isogeny with any kernel, as two 2-isogenies. If the first has the kernel (0, 0), it lands on
// y^2 = x^3 - 2A x^2 + (A^2 - 4C^2) x, and the second is back on a Montgomery curve without a square root.
template <MaskedArithmetic A>
void xisog4_anywhere(const A& f, Row<TwoIsogenyView, typename A::Word> maps, Out<CurveView, A> codomain,
                     In<PointView, A> generator, In<CurveView, A> curve, const Temporaries<A, 9>& t) {
    const auto [kernel, ratio, linear_and_one, rest] = carve<PointView, RatioView, PointView>(t);
    const auto [a, c] = ratio;
    const auto [linear, one] = linear_and_one;
    f.set_one(one);
    xdbl(f, kernel, generator, curve, rest);
    const typename A::Condition is_origin = f.is_zero(kernel.x);
    xisog2(f, maps[0], codomain, kernel, one);
    to_ratio(f, ratio, curve);
    set_map_at_origin_if(f, maps[0], c, a, one, is_origin, linear);

    f.add(c, c, c);
    f.add_sub(a, c, a, c);
    f.mul(linear, a, c);
    f.select(linear, linear, one, is_origin);
    xeval2(f, kernel, generator, maps[0], rest);
    xisog2(f, maps[1], codomain, kernel, linear);
}

// The codomain of a 3-isogeny, from the Edwards form (S, D) of its kernel, which is also all that
// xeval_velu() needs. 2M + 3S.
template <Arithmetic A>
ISOFORGE_FORMULA void xisog3(const A& f, Out<CurveView, A> r, In<EdwardsView, A> kernel,
                             const Temporaries<A, 5>& t) {
    const auto [ss, dd, both, factor, square] = t;
    f.sqr(ss, kernel.sum);
    f.sqr(dd, kernel.difference);
    f.add(both, kernel.sum, kernel.difference);
    f.sqr(both, both);
    f.sub(factor, both, ss);
    f.add(square, both, ss);
    f.add(square, square, square);
    f.sub(square, square, dd);
    f.mul(r.a24, factor, square);  // a = D (2S + D)^3
    f.sub(factor, both, dd);
    f.add(square, both, dd);
    f.add(square, square, square);
    f.sub(square, square, ss);
    f.mul(r.c24, factor, square);  // d = S (S + 2D)^3
    f.sub(r.c24, r.a24, r.c24);
}

// A 4-isogeny whose kernel is not above (0, 0). 1S.
template <Arithmetic A>
ISOFORGE_FORMULA void kps4(const A& f, Out<FourIsogenyView, A> map, In<PointView, A> kernel) {
    f.add_sub(map.sum, map.difference, kernel.x, kernel.z);
    f.add(map.four_zz, kernel.z, kernel.z);
    f.sqr(map.four_zz, map.four_zz);
}

// Its codomain, (X^4 : Z^4). 3S.
template <Arithmetic A>
ISOFORGE_FORMULA void xisog4(const A& f, Out<CurveView, A> r, In<FourIsogenyView, A> map) {
    f.add(r.a24, map.sum, map.difference);
    f.sqr(r.a24, r.a24);
    f.sqr(r.a24, r.a24);
    f.sqr(r.c24, map.four_zz);
}

// r = phi(P), right for every point. 6M + 2S. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void xeval4(const A& f, Out<PointView, A> r, In<PointView, A> p, In<FourIsogenyView, A> map,
                             const Temporaries<A, 3>& t) {
    const auto [u, v, cross] = t;
    f.add_sub(u, v, p.x, p.z);
    f.mul(cross, u, v);
    f.mul(u, u, map.difference);
    f.mul(v, v, map.sum);
    f.mul(cross, cross, map.four_zz);
    f.add_sub(u, v, u, v);
    f.sqr(u, u);
    f.sqr(v, v);
    f.add(r.x, u, cross);
    f.sub(r.z, v, cross);
    f.mul(r.x, r.x, u);
    f.mul(r.z, r.z, v);
}

// r = [degree]P, for the degree of a step. `addition_chain` is for those above 4. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void xmul_step(const A& f, Out<PointView, A> r, In<PointView, A> p, std::uint32_t degree,
                                std::uint64_t addition_chain, In<CurveView, A> curve,
                                const Temporaries<A, 14>& t, Scale curve_scale) {
    if (degree > 4) return xmul_by_chain(f, r, p, addition_chain, curve, t);
    if (degree == 3) return xtpl(f, r, p, curve, t, curve_scale);
    xdbl(f, r, p, curve, t, curve_scale);
    if (degree == 4) xdbl(f, r, r, curve, t, curve_scale);
}

// One bit of xmul_add(), in its terms, where the power comes from a table.
template <MaskedArithmetic A>
ISOFORGE_FORMULA void xadd_power(const A& f, Out<PointView, A> sum, Out<PointView, A> gap,
                                 In<EdwardsView, A> power, const typename A::Condition& flips,
                                 const Temporaries<A, 2>& t, Scale power_scale) {
    swap_if(f, sum, gap, flips);
    xadd_edwards(f, gap, edwards_in(f, gap, gap), power, sum, t, Scale::projective, power_scale);
}

// How one step of a chain maps points, given its constants. No change of model lies between two steps.
struct StepShape {
    enum Formula : unsigned { two, four, velu };

    Formula formula;
    unsigned count;  // of 2-isogenies in a row, or of kernel points for Vélu; otherwise 1

    // How many elements the constants are.
    [[nodiscard]] constexpr std::size_t constants() const {
        if (formula == two) return count * TwoIsogenyView<void>::elements;
        return formula == four ? FourIsogenyView<void>::elements : count * EdwardsView<void>::elements;
    }
    bool operator==(const StepShape&) const = default;
};

inline constexpr std::size_t step_temporaries = 6;

// r = phi(P) for any step, whose constants are in a row. r may be p.
template <Arithmetic A>
ISOFORGE_FORMULA void xeval_step(const A& f, Out<PointView, A> r, In<PointView, A> p, StepShape shape,
                                 ElementIn<A> constants, const Temporaries<A, step_temporaries>& t) {
    if (shape.formula == StepShape::four) return xeval4(f, r, p, view_at<FourIsogenyView>(f, constants), t);
    if (shape.formula == StepShape::velu) {
        return xeval_velu(f, r, p, row_at<EdwardsView>(f, constants), shape.count, t);
    }
    for (unsigned i = 0; i < shape.count; ++i, p = r) {
        xeval2(f, r, p, row_at<TwoIsogenyView>(f, constants)[i], t);
    }
}

}  // namespace isoforge::core
