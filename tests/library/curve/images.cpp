// Full points through isogenies, duals, and the parts of a chain of degree 2^f.
#include <isoforge/dual.hpp>
#include <isoforge/isogeny.hpp>

#include "tests/library/curve/affine.hpp"
#include "tests/library/curve/status.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

TEST_CASE("images respect the group law, and the dual multiplies by the degree") {
    const auto [prime, extension, n] = GENERATE(
        std::tuple("431", 2, 2), std::tuple("431", 2, 8), std::tuple("431", 2, 27), std::tuple("431", 2, 432),
        std::tuple("419", 2, 70), std::tuple("419", 1, 105), std::tuple("sqisign-248", 2, 160));
    Supersingular e(prime, extension);
    const Field& f = e.field;
    e.curve = e.curves.curve(f.element(GENERATE(0, 6)));
    const CurveGroup domain(f, e.curve);
    const std::vector<PrimePower> degree = factor_vartime(bytes_of(n));
    Chain chain(f, degree);
    for (int trial = 0; trial < 6; ++trial) {
        const Point kernel =
            e.curves.point_of_order_vartime(degree, bytes_of((e.p + 1) / n), e.curve, false, e.seed);
        chain.walk(kernel, e.curve);
        FullPoints points(f, 5);
        domain.copy(points[0], domain.lift(e.sample()));
        domain.copy(points[1], domain.lift(e.sample()));
        domain.add(points[2], points[0], points[1]);
        domain.copy(points[3], domain.lift(kernel));
        domain.copy(points[4], domain.infinity());

        const CurveGroup codomain(f, chain.codomain());
        FullPoints images(f, 5);
        chain.evaluate_full_vartime(images[0], points[0], 5, e.curve);
        FullPoint r(f);
        codomain.add(r, images[0], images[1]);
        CHECK(codomain.equal(r, images[2]));
        CHECK((codomain.is_infinity(images[3]) && codomain.is_infinity(images[4])));

        Dual dual(chain, e.curve);
        CHECK(e.curves.has_order_vartime(dual.kernel(), degree, codomain.curve()));
        dual.evaluate_full_vartime(images[0], images[0], 5);
        for (std::size_t i = 0; i < 5; ++i) {
            domain.mul(r, points[i], bytes_of(n));
            CHECK(domain.equal(r, images[i]));
        }
        CHECK(status_from([&] { return Dual(chain, e.curve, kernel); }) == ISOFORGE_NOT_A_BASIS);
        CHECK(status_from([&] { return Dual(chain, e.curve, e.infinity()); }) == ISOFORGE_WRONG_ORDER);
    }
}

TEST_CASE("an isogeny of prime degree pushes full points, and refuses those of another curve") {
    Supersingular e("2^80*3^4*5*17*1009-1", 2);
    const CurveGroup domain(e.field, e.curve);
    Isogeny isogeny(e.field, 1009, {GENERATE(ISOFORGE_METHOD_VELU, ISOFORGE_METHOD_SQRT_VELU)});
    isogeny.set_kernel(e.point_of_order(1009), e.curve);
    Curve curve(e.field);
    isogeny.codomain(curve);
    const CurveGroup codomain(e.field, curve);
    FullPoints points(e.field, 2);
    domain.copy(points[0], domain.lift(e.sample()));
    domain.mul(points[1], points[0], bytes_of(77));
    isogeny.evaluate_full_vartime(points[0], points[0], 2, e.curve);
    codomain.mul(points[0], points[0], bytes_of(77));
    CHECK(codomain.equal(points[0], points[1]));
    CHECK(status_from([&] { isogeny.evaluate_full_vartime(points[0], points[0], 1, e.curve); }) ==
          ISOFORGE_NOT_ON_CURVE);
}

TEST_CASE("a part of a chain is the shorter chain, and the same as single steps") {
    const Supersingular e("2^13-1", 2);
    const std::uint32_t whole = GENERATE(12, 13);
    const Points basis = e.curves.two_torsion_basis_vartime(whole, e.curve);
    Chain chain(e.field, {{{2, whole}}});
    for (const std::size_t which : {0, 1}) {
        chain.walk(basis[which], e.curve);
        CHECK(chain.kernel_has_origin() == (which == 1));
        Curve stepped = e.curve;
        Point rest = e.times(basis[which], 1);
        for (std::uint32_t length = 1; length <= whole; ++length) {
            Point kernel = rest;
            for (std::uint32_t i = length; i < whole; ++i) e.curves.xdbl(kernel, kernel, stepped);
            two_isogeny(e.field, stepped, kernel, rest, 1);
            if (length == 1) continue;
            Chain shorter(e.field, {{{2, length}}});
            shorter.walk(e.times(basis[which], 1 << (whole - length)), e.curve);
            const Element a = e.curves.coefficient(shorter.codomain());
            CHECK(e.field.equal(e.curves.coefficient(chain.partial_codomain(length)), a));
            if (which == 0) CHECK(e.field.equal(e.curves.coefficient(stepped), a));
        }
    }
    CHECK(status_from([&] { return chain.partial_codomain(whole + 1); }) == ISOFORGE_INVALID_OPTION);
}

}  // namespace
}  // namespace isoforge::test
