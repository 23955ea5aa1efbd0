#pragma once

#include "host/library/curve/group_law.hpp"

namespace isoforge::core {

// j = 256 (A^2 - 3C^2)^3 / (C^4 (A^2 - 4C^2)), where the curve's coefficient of x, `linear`, multiplies C^2.
template <Arithmetic A>
void j_quotient(const A& f, ElementOut<A> numerator, ElementOut<A> denominator, In<CurveView, A> curve,
                ElementIn<A> linear, const Temporaries<A, 2>& t) {
    const auto [a, c] = t;
    to_ratio(f, {a, c}, curve);
    f.sqr(a, a);
    f.sqr(c, c);
    f.mul(c, c, linear);
    f.mul_small(numerator, c, 3);
    f.sub(a, a, numerator);
    f.sub(denominator, a, c);
    f.sqr(c, c);
    f.mul(denominator, denominator, c);
    f.sqr(numerator, a);
    f.mul(numerator, numerator, a);
    f.mul_small(numerator, numerator, 256);
}

}  // namespace isoforge::core
