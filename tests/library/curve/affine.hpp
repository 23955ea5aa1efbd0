// The plain group law, which the library's formulas are tested against.
#pragma once

#include <optional>

#include "tests/library/curve/supersingular.hpp"

namespace isoforge::test {

// Chord and tangent on y^2 = x^3 + 6x^2 + x, with nothing for infinity.
struct Coordinates {
    Element x;
    Element y;
};
using Affine = std::optional<Coordinates>;

inline Affine add(const Field& f, const Affine& p, const Affine& q) {
    if (!p || !q) return p ? p : q;
    Element rise(f);
    Element run(f);
    if (f.equal(p->x, q->x)) {
        f.add(run, p->y, q->y);
        if (f.is_zero(run)) return std::nullopt;
        f.add(rise, p->x, f.element(4));
        f.mul(rise, rise, p->x);
        f.mul_small(rise, rise, 3);
        f.add(rise, rise, f.element(1));
    } else {
        f.sub(rise, q->y, p->y);
        f.sub(run, q->x, p->x);
    }
    f.invert(run, run);
    f.mul(rise, rise, run);
    Coordinates r{Element(f), Element(f)};
    f.sqr(r.x, rise);
    for (const Element& term : {f.element(6), p->x, q->x}) f.sub(r.x, r.x, term);
    f.sub(r.y, p->x, r.x);
    f.mul(r.y, r.y, rise);
    f.sub(r.y, r.y, p->y);
    return r;
}

inline Affine times(const Field& f, const Affine& p, const Integer& k) {
    if (k == 0) return std::nullopt;
    const Affine half = times(f, add(f, p, p), k / 2);
    return k % 2 == 0 ? half : add(f, half, p);
}

}  // namespace isoforge::test
