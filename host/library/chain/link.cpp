#include "host/library/chain/link.hpp"

namespace isoforge::core {
namespace {

// Enough for the openings, which need the most.
constexpr std::size_t scratch_elements = 16;

StepShape shape_of(std::uint32_t degree, bool is_opening) {
    if (degree % 2 != 0) return {StepShape::velu, degree / 2};
    return degree == 4 && !is_opening ? StepShape{StepShape::four, 1} : StepShape{StepShape::two, degree / 2};
}

}  // namespace

Link::Link(const Field& field, std::uint32_t degree, bool is_opening, const IsogenyOptions& options,
           Dispatcher* dispatcher)
    : f_(field), degree_(degree), is_opening_(is_opening), shape_(shape_of(degree, is_opening)) {
    if (degree > 4) {
        isogeny_ = std::make_unique<Isogeny>(field, degree, options, dispatcher);
        addition_chain_ = find_addition_chain(degree);
        return;
    }
    constants_ = Slots(1, shape_.constants() * f_.limbs());
    if (shape_.formula == StepShape::two) codomain_ = SecretLimbs(point_limbs(f_));
    if (degree == 2) {
        linear_ = SecretLimbs(f_.limbs());
        f_.set_one(linear_.data());
    }
}

std::size_t Link::scratch_limbs() const {
    return std::max(scratch_elements * f_.limbs(), isogeny_ ? isogeny_->scratch_limbs() : 0);
}

void Link::multiply(Limb* r, const Limb* p, const Limb* curve, Scale curve_scale, Scratch scratch) const {
    xmul_step(f_, point_at(f_, r), point_at(f_, p), degree_, addition_chain_, curve_at(f_, curve),
              scratch.take<14>(f_.limbs()), curve_scale);
}

// A point of the wrong order may turn into (0 : 0), which must not pass for infinity.
Mask Link::has_right_order(const Limb* generator, const Limb* curve, Scratch scratch) const {
    Limb* const multiple = scratch.take(point_limbs(f_));
    copy_point(f_, multiple, generator);
    if (degree_ == 4) double_point(f_, multiple, multiple, curve);
    const Mask falls_short = is_infinity(f_, multiple);
    multiply(multiple, generator, curve, Scale::projective, scratch);
    return ~falls_short & is_infinity(f_, multiple) & ~f_.is_zero(point_at(f_, multiple).x);
}

void Link::set_kernel(const Limb* generator, const Limb* curve, Scratch scratch) {
    if (is_opening_) is_valid_ = has_right_order(generator, curve, scratch);
    if (degree_ > 4) return isogeny_->set_kernel(generator, curve);
    const PointView kernel = point_at(f_, generator);
    if (degree_ == 3) return to_edwards(f_, edwards_at(f_, constants_[0]), kernel);
    if (degree_ == 4 && !is_opening_) return kps4(f_, view_at<FourIsogenyView>(f_, constants_[0]), kernel);
    if (degree_ == 4) {
        return xisog4_anywhere(f_, row_at<TwoIsogenyView>(f_, constants_[0]), found_codomain(), kernel,
                               curve_at(f_, curve), scratch.take<9>(f_.limbs()));
    }
    if (!is_opening_) return xisog2(f_, two_isogeny(), found_codomain(), kernel, f_.one());
    Limb* const a = scratch.take(f_.limbs());
    coefficient(f_, a, curve);
    xisog2_anywhere(f_, two_isogeny(), found_codomain(), linear_.data(), kernel, a,
                    scratch.take<6>(f_.limbs()));
}

void Link::codomain(Limb* curve, Scratch scratch) {
    if (degree_ > 4) return isogeny_->codomain(curve);
    if (shape_.formula == StepShape::two) return copy_point(f_, curve, codomain_.data());
    if (degree_ == 4) return xisog4(f_, curve_at(f_, curve), view_at<FourIsogenyView>(f_, constants()));
    xisog3(f_, curve_at(f_, curve), edwards_at(f_, constants()), scratch.take<5>(f_.limbs()));
}

void Link::evaluate(Limb* image, const Limb* point, Scratch scratch) const {
    if (threads() > 1) return isogeny_->evaluate(image, point, 1);
    if (!has_constants()) return isogeny_->evaluate(image, point, scratch);
    xeval_step(f_, point_at(f_, image), point_at(f_, point), shape_, constants(),
               scratch.take<step_temporaries>(f_.limbs()));
}

void Link::evaluate(Limb* images, const Limb* points, std::size_t count, Scratch scratch) const {
    if (threads() > 1) return isogeny_->evaluate(images, points, count);
    for (std::size_t at = 0; at < count * point_limbs(f_); at += point_limbs(f_)) {
        evaluate(images + at, points + at, scratch);
    }
}

}  // namespace isoforge::core
