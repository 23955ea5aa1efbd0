// The plain group law, which the library's formulas are tested against.
#pragma once

#include <isoforge/point.hpp>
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

// For a prime below 256.
inline std::vector<Affine> every_point(const Supersingular& e) {
    std::vector<Affine> points{std::nullopt};
    const auto p = static_cast<std::uint8_t>(e.p.get_ui());
    for (unsigned i = 0; i < (e.field.degree() == 1 ? p : p * p); ++i) {
        const Bytes parts{static_cast<std::uint8_t>(i % p), static_cast<std::uint8_t>(i / p)};
        Coordinates r{e.field.decode(std::span(parts).first(e.field.degree())), Element(e.field)};
        if (!e.curves.y(r.y, e.curves.point(r.x), e.curve)) continue;
        points.emplace_back(r);
        e.field.negate(r.y, r.y);
        if (!e.field.is_zero(r.y)) points.emplace_back(r);
    }
    return points;
}

inline FullPoint full(const CurveGroup& group, const Affine& p) {
    return p ? group.point(p->x, p->y) : group.infinity();
}

}  // namespace isoforge::test
