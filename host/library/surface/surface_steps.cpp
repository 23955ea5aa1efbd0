#include "host/library/surface/surface_steps.hpp"

#include <utility>

#include "host/library/curve/curve.hpp"
#include "host/library/surface/gluing.hpp"

namespace isoforge::core {

SurfaceSteps::SurfaceSteps(const Field& f, const ThetaEngine& engine, int most_steps)
    : f_(f),
      engine_(engine),
      octet_(engine.octet_limbs()),
      most_steps_(most_steps),
      domain_(2 * point_limbs(f)),
      charts_(1, 2 * octet_),
      steps_(most_steps, octet_),
      reciprocals_(most_steps, octet_),
      statuses_(most_steps),
      ending_(f) {}

// Every doubling needs the reciprocals, so any saving at all repays them.
ChainOutline SurfaceSteps::outline() const {
    return {.value_limbs = 2 * octet_,
            .scratch_limbs = engine_.scratch_limbs() + 5 * octet_elements * f_.limbs(),
            .steps = std::vector(most_steps_, StepTraits{.needs_domain = false, .normal_saving = 1})};
}

void SurfaceSteps::begin(int n, bool has_extra_torsion, const Limb* domain) {
    n_ = n;
    has_extra_torsion_ = has_extra_torsion;
    ending_step_ = has_extra_torsion ? n - 1 : n - 2;
    ISOFORGE_CHECK(ending_step_ > 0 && n <= most_steps_);
    std::copy_n(domain, domain_.size(), domain_.data());
}

void SurfaceSteps::load_octets(Limb* octets, const Limb* elements) const {
    engine_.load(octets, elements);
    engine_.load(octets + octet_, elements + octet_elements * f_.limbs());
}

Mask SurfaceSteps::load(Limb* value, const Limb* first, const Limb* second) const {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * octet_elements * f_.limbs());
    Limb* const halves = scratch.take(2 * octet_elements * f_.limbs());
    const Mask are_on_curves = to_halves(f_, halves, first, second, domain_.data());
    load_octets(value, halves);
    return are_on_curves;
}

void SurfaceSteps::copy_value(Limb* r, const Limb* value, int domain) const {
    if (r != value) std::copy_n(value, domain == 0 ? 2 * octet_ : octet_, r);
}

// Without extra torsion, the last two steps count as having degree 1, which leaves order 8 for the others.
void SurfaceSteps::multiply(Limb* r, const Limb* value, int step, Domain domain, Scratch scratch) const {
    if (step >= (has_extra_torsion_ ? n_ : n_ - 2)) return copy_value(r, value, domain.index);
    if (domain.index == 0) return engine_.double_halves(r, value, scratch);
    engine_.double_pair(r, value, reciprocals_[domain.index]);
}

// The last surface but one has a zero if the last one splits. An earlier zero means an earlier product.
void SurfaceSteps::set_kernel(int step, const Limb* generator, Scratch scratch) {
    if (step > ending_step_) return;
    if (step == ending_step_) return copy_value(steps_[step], generator, step);
    FirstFault& fault = statuses_[step].fault = {};
    const Mask has_zero_in_null =
        step == 0 ? set_gluing(fault, generator, scratch) : set_step(fault, step, generator, scratch);
    if (step + 2 < n_) fault.add_if(has_zero_in_null, ISOFORGE_CHAIN_NOT_COVERED);
}

Mask SurfaceSteps::set_gluing(FirstFault& fault, const Limb* generator, Scratch scratch) {
    const std::size_t size = octet_elements * f_.limbs();
    const auto [halves, charts] = scratch.take<2>(2 * size);
    Limb* const step = scratch.take(size);
    engine_.store(halves, generator, scratch);
    engine_.store(halves + size, generator + octet_, scratch);
    fault.add(find_gluing(f_, charts, step, halves));
    load_octets(charts_[0], charts);
    engine_.load(steps_[0], step);
    return has_zero(f_, quad_at(f_, step, 1));
}

Mask SurfaceSteps::set_step(FirstFault& fault, int step, const Limb* generator, Scratch scratch) {
    const StepFindings found = engine_.find_step(steps_[step], generator, scratch);
    fault.add_if(found.has_zero_in_dual | found.is_untested, ISOFORGE_CHAIN_NOT_COVERED);
    fault.add_if(~found.is_isotropic, ISOFORGE_NOT_ISOTROPIC);
    return found.has_zero_in_null;
}

// Where nothing doubles, the same zero shows in the next step's dual null point.
void SurfaceSteps::normalise(int domain) {
    if (domain == 0 || domain >= ending_step_) return;
    statuses_[domain - 1].fault.add_if(engine_.find_reciprocals(reciprocals_[domain], steps_[domain - 1]),
                                       ISOFORGE_CHAIN_NOT_COVERED);
}

void SurfaceSteps::evaluate_step(Limb* image, const Limb* value, int step, Scratch scratch) const {
    if (step >= ending_step_) return copy_value(image, value, step);
    if (step == 0) engine_.embed(image, std::exchange(value, image), charts_[0], scratch);
    engine_.push(image, value, steps_[step]);
}

void SurfaceSteps::evaluate(std::span<const Evaluation> evaluations, Scratch scratch) const {
    for (const auto [image, value, step] : evaluations) evaluate_step(image, value, step, scratch);
}

void SurfaceSteps::push(Limb* value, Scratch scratch) const {
    for (int step = 0; step < ending_step_; ++step) evaluate_step(value, value, step, scratch);
}

isoforge_status SurfaceSteps::finish(Scratch scratch) {
    FirstFault fault;
    for (const StepStatus& status : std::span(statuses_).first(ending_step_)) fault.add(status.fault);
    const auto [pair, step_before] = scratch.take<2>(octet_elements * f_.limbs());
    engine_.store(pair, steps_[ending_step_], scratch);
    if (has_extra_torsion_) {
        fault.add(ending_.set_from_order_8(pair));
    } else {
        engine_.store(step_before, steps_[ending_step_ - 1], scratch);
        fault.add(ending_.set_from_order_4(pair, step_before));
    }
    return fault;
}

void SurfaceSteps::store(Limb* images, const Limb* value, std::size_t count, Scratch scratch) const {
    Limb* const pair = scratch.take(octet_elements * f_.limbs());
    engine_.store(pair, value, scratch);
    for (std::size_t k = 0; k < count; ++k)
        ending_.map(images + 2 * k * point_limbs(f_), quad_at(f_, pair, k));
}

}  // namespace isoforge::core
