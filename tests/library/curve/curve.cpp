// <isoforge/curve.hpp>, against the affine group law.
#include "tests/library/curve/affine.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

Affine lifted(const Supersingular& e, const isoforge_point* p) {
    Coordinates r{Element(e.field), Element(e.field)};
    REQUIRE(e.curves.x(r.x, p));
    REQUIRE(e.curves.y(r.y, p, e.curve));
    return r;
}

Point projected(const Supersingular& e, const Affine& p) { return p ? e.curves.point(p->x) : e.infinity(); }

TEST_CASE("every multiple of every point of a tiny curve") {
    const Supersingular e("419");
    const std::vector<PrimePower> order{{2, 1}, {3, 1}, {5, 1}, {7, 1}};
    int on_curve = 0;
    int of_full_order = 0;
    for (std::uint32_t x = 0; x < 419; ++x) {
        const Point p = e.point(x);
        Element y(e.field);
        REQUIRE(e.curves.y(y, p, e.curve) == e.curves.is_on_curve(p, e.curve));
        if (!e.curves.is_on_curve(p, e.curve)) continue;
        ++on_curve;
        const Affine base = lifted(e, p);
        Affine multiple;
        std::uint32_t k = 0;
        for (; k == 0 || multiple; ++k, multiple = add(e.field, multiple, base)) {
            REQUIRE(e.curves.equal(e.times(p, k), projected(e, multiple)));
        }
        REQUIRE(e.curves.is_infinity(e.times(p, k)));
        REQUIRE(e.curves.has_order_vartime(p, order, e.curve) == (k == 210));
        of_full_order += k == 210 ? 1 : 0;
    }
    // A^2 - 4 is not a square, so the group is cyclic of order 420.
    CHECK(on_curve == 210);
    CHECK(of_full_order == 24);
    CHECK(e.curves.is_infinity(e.times(e.infinity(), 5)));
}

TEST_CASE("the ladders and the formulas agree with the group law") {
    Supersingular e("sike-p434", GENERATE(1U, 2U));
    const Field& f = e.field;
    const Point p = e.sample();
    const Point q = e.sample();
    const Affine whole_p = lifted(e, p);
    const Affine whole_q = lifted(e, q);
    Affine minus_q = whole_q;
    f.negate(minus_q->y, minus_q->y);
    const Point difference = projected(e, add(f, whole_p, minus_q));
    const Point sum = projected(e, add(f, whole_p, whole_q));

    Point r = difference;
    e.curves.xadd(r, p, q, r);
    CHECK(e.curves.equal(r, sum));
    e.curves.xdbl(r, p, e.curve);
    CHECK(e.curves.equal(r, e.times(p, 2)));
    REQUIRE(e.curves.difference(r, p, q, e.curve));
    CHECK((e.curves.equal(r, sum) || e.curves.equal(r, difference)));
    CHECK_FALSE(e.curves.difference(r, p, e.sample(true), e.curve));
    CHECK(f.equal(e.curves.coefficient(e.curves.curve_through(e.times(p, 1), q, difference)), f.element(6)));
    CHECK(f.equal(e.curves.j_invariant(e.curve), f.element(287496)));

    const std::vector<Integer> scalars{0, 1, 6, power(3, 70)};
    for (const Integer& a : scalars) {
        const Affine a_p = times(f, whole_p, a);
        CHECK(e.curves.equal(e.times(p, a), projected(e, a_p)));
        e.curves.ladder3(r, q, p, difference, bytes_of(a), e.curve);
        CHECK(e.curves.equal(r, projected(e, add(f, whole_q, a_p))));
        for (const Integer& b : scalars) {
            e.curves.ladder2d(r, p, q, difference, bytes_of(a, 14), bytes_of(b, 14), e.curve);
            CHECK(e.curves.equal(r, projected(e, add(f, a_p, times(f, whole_q, b)))));
        }
    }
    CHECK(e.curves.equal(e.times(e.point(0), power(3, 70)), e.point(0)));
    CHECK(e.curves.is_infinity(e.times(e.point(0), power(2, 100))));
    CHECK(e.curves.is_infinity(e.times(e.infinity(), power(3, 70))));
}

TEST_CASE("addition chains multiply as the ladder does") {
    Supersingular e("2^127-1");
    const Point p = e.sample();
    for (std::uint32_t k = 3; k < 700; ++k) {
        for (const std::uint32_t scalar : {k, ISOFORGE_MAX_CHAIN_SCALAR + 3 - k}) {
            Point r = p;
            e.curves.multiply_by_chain(r, r, addition_chain(scalar), e.curve);
            REQUIRE(e.curves.equal(r, e.times(p, scalar)));
        }
    }
    CHECK_THROWS_WITH(addition_chain(2), mentions("from 3"));
}

TEST_CASE("a torsion basis generates the whole torsion") {
    const bool on_twist = GENERATE(false, true);
    Supersingular e("431", 2);
    const std::vector<PrimePower> order =
        on_twist ? std::vector<PrimePower>{{2, 1}, {43, 1}} : std::vector<PrimePower>{{2, 3}, {3, 2}};
    const std::uint8_t n = on_twist ? 86 : 72;
    const Bytes cofactor{static_cast<std::uint8_t>(on_twist ? 5 : 6)};
    const Points basis = e.curves.torsion_basis_vartime(order, cofactor, e.curve, on_twist, e.seed);
    CHECK(e.curves.equal(e.times(basis[1], n / 2), e.point(0)));
    int zeros = 0;
    Point r(e.field);
    for (std::uint8_t a = 1; a <= n; ++a) {
        for (std::uint8_t b = 1; b <= n; ++b) {
            e.curves.ladder2d(r, basis[0], basis[1], basis[2], Bytes{a}, Bytes{b}, e.curve);
            zeros += e.curves.is_infinity(r) ? 1 : 0;
        }
    }
    CHECK(zeros == 1);
    CHECK_THROWS_WITH(e.curves.torsion_basis_vartime(order, Bytes{0}, e.curve, on_twist, e.seed),
                      mentions("cofactor"));

    // No curve over this field has a basis of order 7, so no point is sampled.
    const std::uint64_t seed = e.seed;
    const PrimePower seven[] = {{7, 1}};
    CHECK_THROWS(e.curves.torsion_basis_vartime(seven, cofactor, e.curve, on_twist, e.seed));
    CHECK(e.seed == seed);
}

TEST_CASE("curves with one j-invariant are isomorphic over Fp2, and no others") {
    const Supersingular e("43", 2);
    const Field& f = e.field;
    int pairs = 0;
    for (std::uint32_t a = 0; a < 43; ++a) {
        for (std::uint32_t b = 0; b < 43; ++b) {
            if (a == 2 || a == 41 || b == 2 || b == 41) continue;
            const Curve from = e.curves.curve(f.element(a));
            const Curve to = e.curves.curve(f.element(b));
            Points points(f, 2);
            e.curves.set(points[0], f.element(5));
            e.curves.xdbl(points[1], points[0], from);
            if (!f.equal(e.curves.j_invariant(from), e.curves.j_invariant(to))) {
                REQUIRE_THROWS_WITH(e.curves.isomorphism_vartime(nullptr, nullptr, 0, from, to),
                                    mentions("not isomorphic"));
                continue;
            }
            e.curves.isomorphism_vartime(points[0], points[0], 2, from, to);
            e.curves.xdbl(points[0], points[0], to);
            REQUIRE(e.curves.equal(points[0], points[1]));
            ++pairs;
        }
    }
    CHECK(pairs > 2 * 41);
}

TEST_CASE("bad curves and orders are refused") {
    Supersingular e("419");
    CHECK_THROWS_WITH(e.curves.curve(e.field.element(2)), mentions("singular"));
    CHECK_THROWS_WITH(e.curves.curve(e.field.element(417)), mentions("singular"));
    CHECK_THROWS_WITH(e.curves.curve_through(e.point(0), e.point(3), e.point(4)), mentions("singular"));
    const Point p = e.point_of_order(7);
    using Order = std::vector<PrimePower>;
    for (const Order& order : {Order{{9, 1}}, Order{{7, 0}}, Order{{7, 1}, {7, 1}}, Order{{1, 1}}}) {
        CHECK_THROWS_WITH(e.curves.has_order_vartime(p, order, e.curve), mentions("distinct primes"));
    }
    CHECK_FALSE(e.curves.has_order_vartime(p, Order{{3, UINT32_MAX}}, e.curve));
    CHECK_FALSE(e.curves.has_order_vartime(e.point(0), Order{{7, 1}}, e.curve));
    CHECK(e.curves.has_order_vartime(e.point(0), Order{{2, 1}}, e.curve));
}

}  // namespace
}  // namespace isoforge::test
