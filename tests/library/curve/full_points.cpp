// <isoforge/point.hpp>, against the affine group law.
#include <isoforge/point.hpp>

#include "tests/library/curve/affine.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

std::vector<Affine> every_point(const Supersingular& e) {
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

FullPoint full(const CurveGroup& group, const Affine& p) {
    return p ? group.point(p->x, p->y) : group.infinity();
}

TEST_CASE("the group law and the lifts are right for every pair of points") {
    const Supersingular e = GENERATE(Supersingular("11", 2), Supersingular("59"), Supersingular("3", 2));
    const CurveGroup group(e.field, e.curve);
    const std::vector<Affine> points = every_point(e);
    REQUIRE(points.size() == (e.field.degree() == 1 ? Integer(e.p + 1) : Integer((e.p + 1) * (e.p + 1))));
    FullPoints pair(e.field, 2);
    FullPoint r(e.field);
    std::size_t wrong = 0;
    for (const Affine& p : points) {
        for (const Affine& q : points) {
            // A sum is projective, so every call below meets a Z other than one.
            const FullPoint sum = full(group, add(e.field, p, q));
            group.add(pair[0], full(group, p), full(group, q));
            group.sub(pair[1], pair[0], full(group, p));
            wrong += !group.contains(pair[0]) || !group.equal(pair[0], sum);
            wrong += !group.contains(pair[1]) || !group.equal(pair[1], full(group, q));

            const Points basis = group.project_basis(pair);
            wrong += !e.curves.equal(basis[2], group.project(full(group, p)));
            FullPoints lifts = group.lift_basis(basis);
            if (!group.equal(lifts[0], pair[0]) || !group.equal(lifts[1], pair[1])) {
                for (const std::size_t i : {0, 1}) group.negate(lifts[i], lifts[i]);
            }
            wrong += !group.equal(lifts[0], pair[0]) || !group.equal(lifts[1], pair[1]);
        }
        for (const std::size_t length : {1, 13}) {
            for (int k = 0; k < 14; ++k) {
                group.mul(r, full(group, p), bytes_of(k, length));
                wrong += !group.contains(r) || !group.equal(r, full(group, times(e.field, p, k)));
            }
        }
    }
    CHECK(wrong == 0);
}

}  // namespace
}  // namespace isoforge::test
