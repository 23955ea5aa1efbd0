// <isoforge/point.hpp>, against the affine group law.
#include <isoforge/point.hpp>

#include "tests/library/curve/affine.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

TEST_CASE("the group law and the lifts are right for every pair of points") {
    const Supersingular e = GENERATE(Supersingular("11", 2), Supersingular("59"), Supersingular("3", 2));
    const CurveGroup group(e.field, e.curve);
    const std::vector<Affine> points = every_point(e);
    REQUIRE(points.size() == (e.field.degree() == 1 ? Integer(e.p + 1) : Integer((e.p + 1) * (e.p + 1))));
    FullPoints pair(e.field, 2);
    FullPoint r(e.field);
    std::size_t wrong = 0;
    std::size_t pairs = 0;
    for (const Affine& p : points) {
        for (const Affine& q : points) {
            // A sum is projective, so every call below meets a Z other than one.
            const FullPoint sum = full(group, add(e.field, p, q));
            group.add(pair[0], full(group, p), full(group, q));
            group.sub(pair[1], pair[0], full(group, p));
            wrong += !group.contains(pair[0]) || !group.equal(pair[0], sum);
            wrong += !group.contains(pair[1]) || !group.equal(pair[1], full(group, q));

            if (++pairs % 17 == 0) {
                const auto [a, b] = std::pair(pairs % 61, pairs % 256);
                group.combine_vartime(r, pair[0], pair[1], bytes_of(a), bytes_of(b));
                const Affine both = add(e.field, times(e.field, add(e.field, p, q), a), times(e.field, q, b));
                wrong += !group.contains(r) || !group.equal(r, full(group, both));
            }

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
