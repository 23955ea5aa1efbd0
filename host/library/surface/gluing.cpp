#include "host/library/surface/gluing.hpp"

#include "host/library/curve/full_point.hpp"
#include "host/library/surface/quads.hpp"

namespace isoforge::core {
namespace {

// The halves on one curve of the two generators of a (2, 2)-isogeny.
struct KernelHalves {
    KernelHalves(const Field& f, JacobianView<const Limb> p, JacobianView<const Limb> q)
        : is_first_zero(f.is_zero(p.z)),
          is_second_zero(f.is_zero(q.z)),
          are_killed_by_two((is_first_zero | f.is_zero(p.y)) & (is_second_zero | f.is_zero(q.y))) {
        ISOFORGE_STACK_TEMPORARIES(t, f, 6);
        const auto [xp, xq, rest] = carve<PointView, PointView>(t);
        jacobian_x(f, xp, p);
        jacobian_x(f, xq, q);
        x_gap(f, rest[0], xp, xq, {rest[1]});
        are_equal = f.is_zero(rest[0]);
    }

    [[nodiscard]] Mask are_basis() const { return ~(is_first_zero | is_second_zero | are_equal); }

    Mask is_first_zero;
    Mask is_second_zero;
    Mask are_killed_by_two;
    Mask are_equal = 0;
};

// The pairing on a curve is -1 exactly for a basis. With none on either, the step is a pair of 2-isogenies.
isoforge_status judge_kernel(const KernelHalves& a, const KernelHalves& b) {
    FirstFault fault;
    fault.add_if(~(a.are_killed_by_two & b.are_killed_by_two) | (a.is_first_zero & b.is_first_zero) |
                     (a.is_second_zero & b.is_second_zero) | (a.are_equal & b.are_equal),
                 ISOFORGE_WRONG_ORDER);
    fault.add_if(a.are_basis() ^ b.are_basis(), ISOFORGE_NOT_ISOTROPIC);
    fault.add_if(~a.are_basis(), ISOFORGE_CHAIN_NOT_COVERED);
    return fault;
}

// Fits the chart of one curve, in both its places.
KernelHalves fit_to_curve(const Field& f, Limb* charts, PointView<Limb> pairing, const Limb* halves,
                          std::size_t curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 24);
    const auto [p4, q4, p2, q2, rest] = carve<JacobianView, JacobianView, JacobianView, JacobianView>(t);
    double_jacobian(f, p4, across_quads<JacobianView>(f, halves, curve), rest);
    double_jacobian(f, q4, across_quads<JacobianView>(f, halves, curve + 2), rest);
    double_jacobian(f, p2, p4, rest);
    double_jacobian(f, q2, q4, rest);
    fit_chart(f, across_quads<ChartView>(f, charts, curve), pairing, p4, q4, q2, rest);
    for (std::size_t at = curve; at < 2 * octet_elements; at += 4)
        f.copy(charts + (at + 2) * f.limbs(), charts + at * f.limbs());
    return {f, p2, q2};
}

}  // namespace

Mask to_halves(const Field& f, Limb* halves, const Limb* first, const Limb* second, const Limb* domain) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 4);
    const auto [ratio, rest] = carve<RatioView>(t);
    Mask are_on_curves = ~Mask{0};
    for (std::size_t half = 0; half < 4; ++half) {
        const Limb* const curve = domain + half % 2 * point_limbs(f);
        const Limb* const point = (half < 2 ? first : second) + half % 2 * full_point_limbs(f);
        are_on_curves &= is_full_point_on_curve(f, point, curve);
        to_ratio(f, ratio, curve_at(f, curve));
        to_gluing_form(f, across_quads<JacobianView>(f, halves, half), full_point_at(f, point), ratio, rest);
    }
    return are_on_curves;
}

isoforge_status find_gluing(const Field& f, Limb* charts, Limb* step, const Limb* halves) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 16);
    const auto [u, v, rest] = carve<ThetaView, ThetaView>(t);
    FirstFault fault;
    fault.add(judge_kernel(fit_to_curve(f, charts, {u.a, u.b}, halves, 0),
                           fit_to_curve(f, charts, {u.c, u.d}, halves, 1)));
    f.negate(u.d, u.d);  // the two pairings must be inverses
    x_gap(f, v.a, {u.a, u.b}, {u.c, u.d}, rest);
    fault.add_if(~f.is_zero(v.a), ISOFORGE_NOT_ISOTROPIC);

    embed_point(f, u, halves, 0, charts, rest);
    embed_point(f, v, halves, 1, charts, rest);
    const ThetaView scale = quad_at(f, step);
    const ThetaView dual = quad_at(f, step, 1);
    gluing_step(f, dual, scale, u, v, across_quads<ChartView>(f, charts, 0),
                across_quads<ChartView>(f, charts, 1), rest);
    fault.add_if(has_zero(f, {dual.a, dual.b, dual.c, scale.a}), ISOFORGE_CHAIN_NOT_COVERED);
    hadamard(f, dual, dual);
    return fault;
}

}  // namespace isoforge::core
