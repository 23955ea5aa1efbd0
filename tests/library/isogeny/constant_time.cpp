#include <isoforge/pairing.h>
#include <array>
#include <isoforge/chain.hpp>
#include <isoforge/isogeny.hpp>

#include "host/library/field/boundary.hpp"
#include "host/library/poly/ring.hpp"
#include "tests/library/curve/supersingular.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/secrets.hpp"

namespace isoforge::test {
namespace {

void use_curves(const Curves& curves, Curve& curve, Points& points, const Bytes& scalar) {
    const Field& f = curves.field();
    const auto [p, q, r] = std::array{points[0], points[1], points[2]};
    curves.xdbl(q, p, curve);
    curves.xadd(r, q, p, p);
    curves.ladder(r, r, scalar, curve);
    curves.ladder(r, r, {scalar, 9}, curve);
    curves.ladder3(r, p, q, r, scalar, curve);
    curves.ladder2d(r, p, q, r, scalar, scalar, curve);
    curves.multiply_by_chain(r, r, addition_chain(587), curve);
    curves.swap_if(p, q, curves.difference(r, p, q, curve));
    curves.select(p, q, r, curves.is_on_curve(p, curve) != curves.equal(p, q));
    Element x = curves.j_invariant(curve);
    curves.select(curve, curve, curve, curves.y(x, p, curve) != curves.x(x, q));
    isoforge_curve_through(f, curve, p, q, r);
    isoforge_curve_set(f, curve, curves.coefficient(curve));
}

void use_full_points(const Field& f, const Curve& curve, Points& points, const Bytes& scalar) {
    const CurveGroup group(f, curve);
    FullPoints pair(f, 2);
    const auto [p, q] = std::array{pair[0], pair[1]};
    Element x(f);
    Element y(f);
    isoforge_lift_basis(f, p, points[0], curve);
    isoforge_lift(f, q, points[0], curve);
    group.add(p, p, q);
    group.sub(q, p, q);
    group.negate(q, q);
    group.mul(p, p, scalar);
    group.select(q, p, q, group.xy(x, y, p) != group.equal(p, q));
    group.select(q, p, q, group.contains(p) != group.is_infinity(q));
    isoforge_full_point_set(f, p, x, y, curve);
    isoforge_project_basis(f, points[0], p, curve);
    isoforge_weil_x(f, x, points[0], 2, curve);
    isoforge_tate_x(f, y, points[0], 2, curve);
    Curve codomain(f);
    two_isogeny(f, codomain, points[0], points[1], 2);
}

TEST_CASE("curves, points and scalars steer no branch and no address") {
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        for (const std::uint32_t extension : {1, 2}) {
            Supersingular e(parse_prime("csidh-512"), {extension, kernels, true});
            Points points(e.field, 3);
            e.curves.copy(points[0], e.point(5));
            const Bytes scalar(13, 0x5a);
            mark_secret(scalar);
            for (const void* secret : std::array<const void*, 2>{points[0], e.curve}) {
                mark_secret(std::span(static_cast<const char*>(secret), isoforge_point_size(e.field)));
            }
            CHECK(leaks_in([&] { use_curves(e.curves, e.curve, points, scalar); }) == 0);
            CHECK(leaks_in([&] { use_full_points(e.field, e.curve, points, scalar); }) == 0);

            for (const auto method : {ISOFORGE_METHOD_VELU, ISOFORGE_METHOD_SQRT_VELU}) {
                for (const std::uint32_t threads : {1, 3}) {
                    Isogeny isogeny(e.field, 1427, {method, threads});
                    CHECK(leaks_in([&] {
                              isogeny.set_kernel(points[0], e.curve);
                              isogeny.codomain(e.curve);
                              isogeny.evaluate(points[1], points[1], 2);
                          }) == 0);
                }
            }
            // The test can fail: the order test may branch on its point, and does.
            const PrimePower three[] = {{3, 1}};
            CHECK(leaks_in([&] { isoforge_check_order_vartime(e.field, points[1], three, 1, e.curve); }) > 0);
        }
    }
}

TEST_CASE("nor do polynomials in residues") {
    for (const isoforge_kernels kernels : kernels_under_valgrind) {
        if (kernels == ISOFORGE_KERNELS_PORTABLE) continue;
        Supersingular e(parse_prime("csidh-1792"), {1, kernels, true});
        REQUIRE(core::PolynomialRing(core::unwrap(e.field)).uses_rns(32));
        Points points(e.field, 2);
        for (const void* secret : std::array<const void*, 3>{points[0], points[1], e.curve})
            mark_secret(std::span(static_cast<const char*>(secret), isoforge_point_size(e.field)));
        Isogeny isogeny(e.field, 20011, {ISOFORGE_METHOD_SQRT_VELU, 2});
        CHECK(leaks_in([&] {
                  isogeny.set_kernel(points[0], e.curve);
                  isogeny.codomain(e.curve);
                  isogeny.evaluate(points[1], points[1], 1);
              }) == 0);
    }
}

}  // namespace
}  // namespace isoforge::test
