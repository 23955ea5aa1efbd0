#include "host/library/surface/ending.hpp"

#include "host/library/curve/curve.hpp"

namespace isoforge::core {
namespace {

// The squared form of a null point, scaled to start with 1. Roots of it then do not depend on the schedule.
void squared_and_affine(const Field& f, ThetaView<Limb> r, ThetaView<const Limb> null) {
    to_squared(f, r, null);
    ISOFORGE_STACK_TEMPORARIES(t, f, 1);
    const auto [inverse] = t;
    f.invert(inverse, r.a);
    theta_mul(f, r, r, {inverse, inverse, inverse, inverse});
}

}  // namespace

ChainEnding::ChainEnding(const Field& f) : f_(f), i_(f.limbs()), constants_(4 * quads * f.limbs()) {
    f.join(i_.data(), f.base().zero(), f.base().one());
}

// Nothing tests the pair for isotropy: that would ask more than the kernel needs.
isoforge_status ChainEnding::set_from_order_8(const Limb* pair) {
    has_two_steps_ = false;
    ISOFORGE_STACK_TEMPORARIES(t, f_, 6);
    const auto [dual, test, rest] = carve<ThetaView, IsotropyView>(t);
    theta_step(f_, dual, quad(last_scale), test, quad_at(f_, pair), quad_at(f_, pair, 1));
    return split(dual);
}

// A root that does not exist comes back as zero, and so shows in the dual null point.
isoforge_status ChainEnding::set_from_order_4(const Limb* pair, const Limb* step_before) {
    has_two_steps_ = true;
    ISOFORGE_STACK_TEMPORARIES(t, f_, 10);
    const auto [roots, dual, test, rest] = carve<ThetaView, ThetaView, IsotropyView>(t);
    squared_and_affine(f_, roots, quad_at(f_, step_before, 1));
    for (Limb* const square : {roots.b, roots.c}) f_.sqrt(square, square);
    theta_step_from_roots(f_, dual, test, quad_at(f_, pair), quad_at(f_, pair, 1), roots.b, roots.c);
    theta_reciprocal(f_, quad(scale_before), dual);
    FirstFault fault;
    fault.add_if(has_zero(f_, dual) | f_.is_zero(test.left), ISOFORGE_CHAIN_NOT_COVERED);
    fault.add_if(~f_.equal(test.left, test.right), ISOFORGE_NOT_ISOTROPIC);

    hadamard(f_, dual, dual);
    squared_and_affine(f_, roots, dual);
    for (Limb* const square : {roots.b, roots.c, roots.d}) f_.sqrt(square, square);
    theta_reciprocal(f_, quad(last_scale), roots);
    fault.add(split(roots));
    return fault;
}

isoforge_status ChainEnding::split(ThetaView<const Limb> dual) {
    ISOFORGE_STACK_TEMPORARIES(quadrics, f_, quadric_count);
    hadamard(f_, quad(null), dual);
    find_quadrics(f_, quadrics, quad(null));
    Mask is_product = 0;
    Mask is_unusual = has_zero(f_, dual);
    for (std::size_t k = 0; k < quadric_count; ++k) {
        const Mask is_zero = f_.is_zero(quadrics[k]);
        if (k < splitting_count) vanishes_.data()[k] = is_zero;
        is_unusual |= k < splitting_count ? is_zero & is_product : is_zero;
        is_product |= is_zero;
    }
    to_product_coordinates(f_, quad(null), vanishes_.data(), i_.data(), quadrics);
    FirstFault fault;
    fault.add_if(is_unusual, ISOFORGE_CHAIN_NOT_COVERED);
    fault.add_if(~is_product, ISOFORGE_DOES_NOT_SPLIT);
    return fault;
}

void ChainEnding::map(Limb* images, ThetaView<Limb> point) const {
    ISOFORGE_STACK_TEMPORARIES(t, f_, 5);
    if (has_two_steps_) theta_push(f_, point, point, quad(scale_before));
    theta_image(f_, point, point, quad(last_scale));
    to_product_coordinates(f_, point, vanishes_.data(), i_.data(), t);
    for (const std::size_t k : {0, 1})
        first_half(f_, row_at<PointView>(f_, images)[k], for_factor(point, k), for_factor(quad(null), k));
}

void ChainEnding::codomain(Limb* curves) const {
    for (const std::size_t k : {0, 1})
        first_curve(f_, row_at<CurveView>(f_, curves)[k], for_factor(quad(null), k));
}

}  // namespace isoforge::core
