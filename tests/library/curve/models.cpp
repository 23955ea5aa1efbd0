// Curves from other descriptions, supersingularity, orders, and bases of the 2-power torsion.
#include <isoforge/chain.hpp>
#include <set>

#include "tests/library/curve/affine.hpp"
#include "tests/library/curve/status.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

// Calls visit(A, curve) for every nonsingular curve over a field whose prime is below 256.
template <class Visit>
void for_every_curve(const Supersingular& e, const Visit& visit) {
    const auto p = static_cast<unsigned>(e.p.get_ui());
    Curve curve(e.field);
    for (unsigned i = 0; i < (e.field.degree() == 1 ? p : p * p); ++i) {
        const Bytes parts{static_cast<std::uint8_t>(i % p), static_cast<std::uint8_t>(i / p)};
        const Element a = e.field.decode(std::span(parts).first(e.field.degree()));
        if (isoforge_curve_set(e.field, curve, a) == ISOFORGE_OK) visit(a, curve);
    }
}

void check_two_torsion(const Supersingular& e, const Curve& curve, std::uint32_t bits) {
    std::uint8_t hint = 0;
    Points basis = e.curves.two_torsion_basis_vartime(bits, curve, &hint);
    const Points again = e.curves.two_torsion_from_hint_vartime(hint, bits, curve);
    CHECK(status_from([&] { return CurveGroup(e.field, curve).lift_basis(basis); }) == ISOFORGE_OK);
    const PrimePower order[] = {{2, bits}};
    for (const std::size_t i : {0, 1, 2}) {
        CHECK(e.curves.equal(basis[i], again[i]));
        CHECK(e.curves.has_order_vartime(basis[i], order, curve));
        for (std::uint32_t k = 1; k < bits; ++k) e.curves.xdbl(basis[i], basis[i], curve);
        CHECK(e.curves.equal(basis[i], e.point(0)) == (i == 1));
    }
}

TEST_CASE("the supersingular curves of a small field are found, each with a basis") {
    // On 31 and 79, some curves have no basis among the usual candidates.
    const int p = GENERATE(31, 79, 191);
    const Supersingular e(std::to_string(p).c_str(), 2);
    std::set<Bytes> invariants;
    for_every_curve(e, [&](const Element& /*a*/, const Curve& curve) {
        if (!e.curves.is_supersingular_vartime(curve)) return;
        invariants.insert(e.field.encode(e.curves.j_invariant(curve)));
        check_two_torsion(e, curve, std::countr_zero(p + 1U));
    });
    CHECK(std::ssize(invariants) == p / 12 + (p % 12 == 7 ? 1 : 2));
}

TEST_CASE("supersingularity over Fp agrees with a count of the points") {
    const Supersingular e("103");
    for_every_curve(e, [&](const Element& /*a*/, const Curve& curve) {
        int points = 1;
        Element y(e.field);
        for (std::uint32_t x = 0; x < 103; ++x) {
            if (e.curves.y(y, e.point(x), curve)) points += e.field.is_zero(y) ? 1 : 2;
        }
        CHECK(e.curves.is_supersingular_vartime(curve) == (points == 104));
    });
}

TEST_CASE("a basis of the 2-power torsion has any length, and checks its hint") {
    const Supersingular e = GENERATE(Supersingular("sqisign-248", 2), Supersingular("sike-p434", 2));
    for (const std::uint32_t a : {0, 6}) {
        for (const std::uint32_t bits : {2, 216})
            check_two_torsion(e, e.curves.curve(e.field.element(a)), bits);
    }
    // 6k is in Fp, and so a square.
    CHECK(status_from([&] { return e.curves.two_torsion_from_hint_vartime(2, 8, e.curve); }) ==
          ISOFORGE_INVALID_HINT);
    CHECK(status_from([&] { return e.curves.two_torsion_basis_vartime(249, e.curve); }) ==
          ISOFORGE_NO_SUCH_POINT);
    CHECK(e.curves.is_supersingular_vartime(e.curve));
    CHECK_FALSE(e.curves.is_supersingular_vartime(e.curves.curve(e.field.element(5))));
}

TEST_CASE("every curve comes back from its j-invariant and from its Weierstrass equation") {
    const Supersingular e = GENERATE(Supersingular("11", 2), Supersingular("59"), Supersingular("61"));
    const Field& f = e.field;
    std::set<Bytes> invariants;
    for_every_curve(e, [&](const Element& a, const Curve& curve) {
        const Element j = e.curves.j_invariant(curve);
        invariants.insert(f.encode(j));
        CHECK(f.equal(e.curves.j_invariant(e.curves.curve_from_j_vartime(j)), j));

        // In X = 9x + 3A, the curve is Y^2 = X^3 + (81 - 27A^2) X + 54A^3 - 243A.
        Element a4(f), a6(f), term(f), root(f), scale(f);
        f.sqr(term, a);
        f.mul_small(term, term, 27);
        f.sub(a4, f.element(81), term);
        f.add(term, term, term);
        f.sub(term, term, f.element(243));
        f.mul(a6, term, a);
        const Curve model = e.curves.curve_from_weierstrass_vartime(root, scale, a4, a6);
        CHECK(f.equal(e.curves.j_invariant(model), j));
        CHECK(f.is_square(scale));
        f.mul(term, scale, e.curves.coefficient(model));
        f.mul_small(a6, root, 3);
        CHECK(f.equal(term, a6));
    });
    for (std::uint32_t j = 0; j < 11; ++j) {
        const bool has_model = invariants.contains(f.encode(f.element(j)));
        CHECK(status_from([&] { return e.curves.curve_from_j_vartime(f.element(j)); }) ==
              (has_model ? ISOFORGE_OK : ISOFORGE_NO_MONTGOMERY_MODEL));
    }
    Element zero(f), out(f);
    CHECK(status_from([&] { return e.curves.curve_from_weierstrass_vartime(out, out, zero, zero); }) ==
          ISOFORGE_SINGULAR_CURVE);
}

TEST_CASE("a point of each order is found, and has that order") {
    Supersingular e("431", 2);
    const std::vector<PrimePower> exponent = factor_vartime(bytes_of(432));
    for (unsigned n = 1; n <= 432; ++n) {
        if (432 % n != 0) continue;
        const Point p = e.curves.point_of_order_vartime(factor_vartime(bytes_of(n)), bytes_of(432 / n),
                                                        e.curve, false, e.seed);
        unsigned least = 1;
        while (!e.curves.is_infinity(e.times(p, least))) ++least;
        Integer found = 1;
        for (const PrimePower factor : e.curves.order_vartime(p, exponent, e.curve))
            found *= power(factor.prime, factor.exponent);
        CHECK(least == n);
        CHECK(found == n);
    }
    CHECK(status_from([&] { return e.curves.order_vartime(e.sample(true), exponent, e.curve); }) ==
          ISOFORGE_WRONG_ORDER);
    const PrimePower five[] = {{5, 1}};
    CHECK(status_from([&] {
              return e.curves.point_of_order_vartime(five, bytes_of(1), e.curve, false, e.seed);
          }) == ISOFORGE_NO_SUCH_POINT);
}

}  // namespace
}  // namespace isoforge::test
