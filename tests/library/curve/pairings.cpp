// <isoforge/pairing.hpp>. The known answers are in the test of the command.
#include <isoforge/chain.hpp>
#include <isoforge/pairing.hpp>

#include "tests/library/curve/affine.hpp"
#include "tests/library/curve/status.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

Element raised(const Field& f, const isoforge_element* a, const Integer& k) {
    Element r(f);
    f.pow(r, a, bytes_of(k));
    return r;
}

// With e(P, Q) = z, a Weil pairing is z to the determinant. Here the Tate pairing is its power -(p + 1) / N,
// and more generally that of P and [(p + 1) / N]S, inverted.
TEST_CASE("the pairings and coordinates are right for every pair of points") {
    const auto [prime, n] = GENERATE(std::pair("11", 12), std::pair("11", 3), std::pair("11", 4),
                                     std::pair("7", 8), std::pair("7", 2));
    Supersingular e(prime, 2);
    const Field& f = e.field;
    const CurveGroup group(f, e.curve);
    const Pairings pairings(f, e.curve);
    const Bytes order = bytes_of(n);
    const Bytes cofactor = bytes_of((e.p + 1) / n);
    const std::vector<PrimePower> factors = factor_vartime(order);
    const FullPoints basis =
        group.lift_basis(e.curves.torsion_basis_vartime(factors, cofactor, e.curve, false, e.seed));
    const Element z = pairings.weil_vartime(basis[0], basis[1], order);
    for (int k = 1; k <= n; ++k) CHECK(f.equal(raised(f, z, k), f.element(1)) == (k == n));

    std::size_t wrong = 0;
    FullPoint p(f);
    FullPoint q(f);
    Element product(f);
    for (const Affine& point : every_point(e)) {
        const FullPoint s = full(group, point);
        group.mul(q, s, cofactor);
        const auto [c, d] = pairings.coordinates_vartime(q, basis, factors);
        group.combine_vartime(p, basis[0], basis[1], c, d);
        wrong += !group.equal(p, q);
        for (int i = 0; i < n * n; ++i) {
            group.combine_vartime(p, basis[0], basis[1], bytes_of(i / n), bytes_of(i % n));
            const Element weil = pairings.weil_vartime(p, q, order);
            wrong += !f.equal(weil, raised(f, z, n * n + i / n * d[0] - i % n * c[0]));
            f.mul(product, weil, pairings.tate_vartime(p, s, order));
            wrong += !f.equal(product, f.element(1));
        }
    }
    CHECK(wrong == 0);
}

TEST_CASE("pairings and logarithms of a large order, and their faults") {
    Supersingular e("2^80*3^4*5*17*1009-1", 2);
    const Field& f = e.field;
    const CurveGroup group(f, e.curve);
    const Pairings pairings(f, e.curve);
    const Bytes order = bytes_of(e.p + 1);
    const std::vector<PrimePower> factors = factor_vartime(order);
    FullPoints basis =
        group.lift_basis(e.curves.torsion_basis_vartime(factors, bytes_of(1), e.curve, false, e.seed));
    const Bytes j = bytes_of(e.p / 7, f.encoded_size());
    const Bytes k = bytes_of(e.p, f.encoded_size());
    FullPoint r(f);
    group.combine_vartime(r, basis[0], basis[1], j, k);
    CHECK(pairings.coordinates_vartime(r, basis, factors) == std::array{j, k});
    const Element z = pairings.weil_vartime(basis[0], basis[1], order);
    CHECK(log_vartime(f, raised(f, z, e.p / 7), z, factors) == j);

    // The x-only method, against Miller's loop at the whole order.
    const Integer odd = (e.p + 1) >> 80;
    FullPoints even(f, 2);
    for (const std::size_t i : {0, 1}) group.mul(even[i], basis[i], bytes_of(odd));
    Points xs = group.project_basis(even);
    CHECK(f.equal(pairings.weil_x(xs, 80), raised(f, z, odd)));
    CHECK(f.equal(pairings.tate_x(xs, 80),
                  raised(f, pairings.tate_vartime(basis[0], basis[1], order), odd * odd)));

    CHECK(status_from([&] { return pairings.weil_x(xs, 79); }) == ISOFORGE_WRONG_ORDER);
    CHECK(status_from([&] { return pairings.weil_x(xs, 81); }) == ISOFORGE_INVALID_ORDER);
    e.curves.copy(xs[2], xs[0]);
    CHECK(status_from([&] { return pairings.tate_x(xs, 80); }) == ISOFORGE_NOT_A_BASIS);
    CHECK(status_from([&] { return pairings.weil_vartime(r, r, bytes_of(0)); }) == ISOFORGE_INVALID_ORDER);
    CHECK(status_from([&] { return pairings.weil_vartime(even[0], r, bytes_of(Integer(1) << 80)); }) ==
          ISOFORGE_WRONG_ORDER);
    CHECK(status_from([&] { return pairings.tate_vartime(r, r, bytes_of((e.p + 1) * 4)); }) ==
          ISOFORGE_NO_ROOTS_OF_UNITY);
    const Pairings elsewhere(f, e.curves.curve(f.element(0)));
    CHECK(status_from([&] { return elsewhere.weil_vartime(r, r, order); }) == ISOFORGE_NOT_ON_CURVE);
    CHECK(status_from([&] { return log_vartime(f, f.element(2), z, factors); }) == ISOFORGE_NOT_IN_GROUP);
    CHECK(status_from([&] { return log_vartime(f, z, raised(f, z, 17), factors); }) == ISOFORGE_WRONG_ORDER);
    CHECK(status_from([&] { return pairings.coordinates_vartime(r, even, std::span(factors).first(1)); }) ==
          ISOFORGE_NOT_IN_GROUP);
    CHECK(status_from([&] { return pairings.coordinates_vartime(r, even, factors); }) ==
          ISOFORGE_NOT_A_BASIS);
}

}  // namespace
}  // namespace isoforge::test
