// Kani's lemma at work. Whoever knows how an isogeny g of degree 2^n - 1 maps a basis P, Q of the
// 2^(n+2)-torsion can evaluate it anywhere: the (2^n,2^n)-isogeny from E x g(E) whose kernel lies under
// (P, g(P)) and (Q, g(Q)) sends (R, 0) to (R, g(R)), up to signs.
#include <array>
#include <iostream>
#include <isoforge/chain.hpp>
#include <isoforge/surface.hpp>

namespace {

using namespace isoforge;

// p = 2^62 (2^60 - 1) 43 - 1, little-endian. It was found by
//     isoforge scan --form '2^62*(2^60-1)*f-1' --range f=1:63:2
constexpr std::array<std::uint8_t, 16> prime{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x3f,
                                             0xf5, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xab};
constexpr std::uint32_t n = 60;
constexpr std::array<std::uint8_t, 8> degree{0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x0f};  // 2^60 - 1
constexpr std::array<std::uint8_t, 9> cofactor{0, 0, 0, 0, 0, 0, 0, 0xc0, 0x0a};               // 2^62 * 43

// All that is published of g: its two curves, and P, Q, P - Q on each.
struct TorsionImages {
    CurveGroup domain;
    CurveGroup codomain;
    Points basis;
    Points images;
};

Point recover_image(const TorsionImages& g, const isoforge_point* r) {
    const Field& field = g.domain.field();
    const Curves curves(field);
    CurveArray product(field, 2);
    FullPoints kernel(field, 4);
    const auto set_factor = [&](std::size_t k, const CurveGroup& group, const Points& basis) {
        curves.select(product[k], group.curve(), group.curve(), true);
        const FullPoints lifted = group.lift_basis(basis);
        group.copy(kernel[k], lifted[0]);
        group.copy(kernel[2 + k], lifted[1]);
    };
    set_factor(0, g.domain, g.basis);
    set_factor(1, g.codomain, g.images);

    FullPoints point(field, 2);
    g.domain.copy(point[0], g.domain.lift(r));
    g.codomain.copy(point[1], g.codomain.infinity());

    SurfaceChain chain(field, n, {.points = 1});
    Points halves(field, 2);
    chain.walk(halves, point, kernel, n, 2, product);

    // E is the first factor. The second is g(E), in another model.
    Point image(field);
    curves.isomorphism_vartime(image, halves[1], 1, chain.codomain()[1], g.codomain.curve());
    return image;
}

}  // namespace

int main() {
    const Field field(prime, {.degree = 2});
    const Curves curves(field);
    const Curve start = curves.curve(field.element(6));
    std::uint64_t seed = 1;

    const std::vector<PrimePower> factors = factor_vartime(degree);
    Chain secret(field, factors);
    secret.walk(curves.torsion_basis_vartime(factors, {cofactor}, start, false, seed)[0], start);

    const Points basis = curves.two_torsion_basis_vartime(n + 2, start);
    TorsionImages published{{field, start}, {field, secret.codomain()}, basis, basis};
    secret.evaluate(published.images[0], basis[0], 3);

    Point r(field);
    curves.sample_vartime(r, start, false, seed);
    const Point recovered = recover_image(published, r);
    secret.evaluate(r, r);
    const bool is_right = curves.equal(recovered, r);
    std::cout << (is_right ? "recovered" : "missed") << '\n';
    return is_right ? 0 : 1;
}
