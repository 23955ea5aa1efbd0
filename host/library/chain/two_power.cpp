#include "host/library/chain/two_power.hpp"

namespace isoforge::core {
namespace {

// For a link of degree 4. An opening ends in a 2-isogeny, whose codomain (X^2 : c Z^2) is in its map, times
// c.
void codomain_of_link(const Field& f, CurveView<Limb> r, const Link& link) {
    if (link.shape().formula == StepShape::four)
        return xisog4(f, r, view_at<FourIsogenyView>(f, link.constants()));
    const TwoIsogenyView last = row_at<TwoIsogenyView>(f, link.constants())[1];
    f.mul(r.a24, last.xx, last.over_zz);
    f.sqr(r.c24, last.xz);
}

}  // namespace

void two_isogeny(const Field& f, Limb* codomain, Limb* images, const Limb* points, std::size_t count,
                 const Limb* kernel) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 8);
    const auto [map, rest] = carve<TwoIsogenyView>(t);
    xisog2(f, map, curve_at(f, codomain), point_at(f, kernel), f.one());
    for (std::size_t i = 0; i < count; ++i)
        xeval2(f, row_at<PointView>(f, images)[i], row_at<PointView>(f, points)[i], map, rest);
}

// Odd steps fix (0, 0), and only the map with that kernel has a constant term.
Mask kernel_has_origin(const Chain& chain) {
    const std::span degrees = chain.degrees();
    const auto even = std::ranges::find_if(degrees, [](std::uint32_t degree) { return degree % 2 == 0; });
    if (even == degrees.end()) return 0;
    const Link& opening = chain.link(static_cast<std::size_t>(even - degrees.begin()));
    return ~chain.field().is_zero(view_at<TwoIsogenyView>(chain.field(), opening.constants()).zz);
}

bool partial_codomain(const Chain& chain, Limb* codomain, std::uint32_t e) {
    const Field& f = chain.field();
    const std::span degrees = chain.degrees();
    if (std::ranges::any_of(degrees, [](std::uint32_t degree) { return degree % 2 != 0; })) return false;
    const std::size_t whole = 2 * degrees.size() - (degrees.back() == 2 ? 1 : 0);
    if (e < 2 || e > whole) return false;
    if (e == whole) {
        copy_point(f, codomain, chain.codomain());
        return true;
    }
    codomain_of_link(f, curve_at(f, codomain), chain.link(e / 2 - 1));
    if (e % 2 == 0) return true;

    // Half of the next link, which holds its kernel in Edwards form.
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f));
    Limb* const kernel = scratch.take(point_limbs(f));
    const FourIsogenyView next = view_at<FourIsogenyView>(f, chain.link(e / 2).constants());
    f.add_sub(point_at(f, kernel).x, point_at(f, kernel).z, next.sum, next.difference);
    double_point(f, kernel, kernel, codomain);
    two_isogeny(f, codomain, nullptr, nullptr, 0, kernel);
    return true;
}

}  // namespace isoforge::core
