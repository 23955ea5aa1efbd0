#include "host/library/chain/link.hpp"

namespace isoforge::core {
namespace {

// Enough for the openings, which need the most.
constexpr std::size_t scratch_elements = 16;

StepShape shape_of(std::uint32_t degree, bool is_opening) {
    if (degree % 2 != 0) return {StepShape::velu, degree / 2};
    return degree == 4 && !is_opening ? StepShape{StepShape::four, 1} : StepShape{StepShape::two, degree / 2};
}

Limb* temporaries(const Field& f, Scratch scratch) { return scratch.take(formula_temporaries * f.limbs()); }

// The 2-isogeny from y^2 = x^3 + a x^2 + c x with a kernel x0 other than 0. It is the map
// x -> -x (x x0 - c) / (c (x - x0)), onto the Montgomery curve with (A + 2) / 4 = x0^2 / c.
void set_two_isogeny(const Field& f, Limb* k, Limb* codomain, const Limb* kernel, const Limb* c) {
    const std::size_t n = f.limbs();
    f.negate(k, kernel);
    f.mul(k + n, kernel + n, c);
    f.set_zero(k + 2 * n);
    f.copy(k + 3 * n, k + n);
    f.mul(k + 4 * n, k, c);
    f.sqr(codomain, kernel);
    f.mul(codomain + n, k + n, kernel + n);
}

// Where `condition` holds, makes the map x -> (outer x^2 + middle x + outer) / (scale x), whose kernel is (0,
// 0).
void set_map_at_origin_if(const Field& f, Limb* k, const Limb* outer, const Limb* middle, const Limb* scale,
                          Mask condition) {
    for (const Limb* constant : {outer, middle, outer, scale, f.zero()}) {
        f.select(k, constant, k, condition);
        k += f.limbs();
    }
}

}  // namespace

Link::Link(const Field& field, std::uint32_t degree, bool is_opening, const IsogenyOptions& options)
    : f_(field), degree_(degree), is_opening_(is_opening), shape_(shape_of(degree, is_opening)) {
    std::size_t parts = shape_.formula == StepShape::two ? quadratic_parts : shape_.constants();
    if (degree > 4) {
        isogeny_ = std::make_unique<Isogeny>(field, degree, options);
        addition_chain_ = find_addition_chain(degree);
        parts = 0;
    }
    memory_ = Slots(1, 1 + parts * f_.limbs());
    *memory_[0] = ~Mask{0};
    if (degree == 2) f_.copy(part(linear_at), f_.one());
}

std::size_t Link::scratch_limbs() const {
    return std::max(scratch_elements * f_.limbs(), isogeny_ ? isogeny_->scratch_limbs() : 0);
}

void Link::multiply(Limb* r, const Limb* p, const Limb* curve, Scale curve_scale, Scratch scratch) const {
    Limb* const t = temporaries(f_, scratch);
    if (degree_ > 4) return multiply_by_chain(f_, r, p, addition_chain_, curve);
    if (degree_ == 3) return xtpl(f_, r, p, curve, t, curve_scale);
    xdbl(f_, r, p, curve, t, curve_scale);
    if (degree_ == 4) xdbl(f_, r, r, curve, t, curve_scale);
}

// A point of the wrong order may turn into (0 : 0), which must not pass for infinity.
Mask Link::has_right_order(const Limb* generator, const Limb* curve, Scratch scratch) const {
    Limb* const multiple = scratch.take(point_limbs(f_));
    copy_point(f_, multiple, generator);
    if (degree_ == 4) xdbl(f_, multiple, multiple, curve, temporaries(f_, scratch));
    const Mask falls_short = is_infinity(f_, multiple);
    multiply(multiple, generator, curve, Scale::projective, scratch);
    return ~falls_short & is_infinity(f_, multiple) & ~f_.is_zero(multiple);
}

void Link::set_kernel(const Limb* generator, const Limb* curve, Scratch scratch) {
    if (is_opening_) *memory_[0] = has_right_order(generator, curve, scratch);
    if (degree_ > 4) return isogeny_->set_kernel(generator, curve);
    if (degree_ == 3) return to_edwards(f_, part(0), generator);
    if (degree_ == 4 && !is_opening_) return kps4(f_, part(0), generator);
    if (degree_ == 4) return open_with_four(generator, curve, scratch);
    set_two_isogeny(f_, part(0), part(codomain_at), generator, f_.one());
    if (is_opening_) open_with_two(generator, curve, scratch);
}

// Two 2-isogenies. If the first has the kernel (0, 0), it lands on y^2 = x^3 - 2A x^2 + (A^2 - 4C^2) x, and
// the second is back on a Montgomery curve without a square root.
void Link::open_with_four(const Limb* generator, const Limb* curve, Scratch scratch) {
    Limb* const kernel = scratch.take(point_limbs(f_));
    const auto [a, c, linear] = scratch.take<3>(f_.limbs());
    Limb* const t = temporaries(f_, scratch);
    xdbl(f_, kernel, generator, curve, t);
    const Mask is_origin = f_.is_zero(kernel);
    set_two_isogeny(f_, part(0), part(codomain_at), kernel, f_.one());
    to_ratio(f_, a, c, curve);
    set_map_at_origin_if(f_, part(0), c, a, f_.one(), is_origin);

    f_.add(c, c, c);
    f_.add_sub(a, c, a, c);
    f_.mul(linear, a, c);
    f_.select(linear, linear, f_.one(), is_origin);
    xeval2(f_, kernel, generator, part(0), t);
    set_two_isogeny(f_, part(5), part(codomain_at), kernel, linear);
}

// The kernel (0, 0) leads to y^2 = x (x - (A + 2)) (x - (A - 2)). That has a Montgomery model at each root
// whose distances to the other two multiply to a square, and x -> (x - root) / scale leads there.
void Link::open_with_two(const Limb* generator, const Limb* curve, Scratch scratch) {
    const Field& f = f_;
    const auto [a, plus, minus, root, square, scale, t] = scratch.take<7>(f.limbs());
    Limb* const image = scratch.take(point_limbs(f));
    coefficient(f, a, curve);
    f.set_small(t, 2);
    f.add_sub(plus, minus, a, t);
    f.set_zero(root);
    f.mul(square, plus, minus);
    Mask has_model = f.is_square(square);
    for (const Limb* other : {plus, minus}) {
        f.mul_small(t, other, 4);
        if (other == minus) f.negate(t, t);
        const Mask takes = ~has_model & f.is_square(t);
        f.select(root, other, root, takes);
        f.select(square, t, square, takes);
        has_model |= takes;
    }
    f.sqrt(scale, square);
    f.select(scale, scale, f.one(), has_model);

    const Mask is_origin = f.is_zero(generator);
    f.sub(a, a, root);
    set_map_at_origin_if(f, part(0), f.one(), a, scale, is_origin);
    f.select(part(linear_at), square, f.one(), is_origin & ~has_model);
    // The new coefficient is (3 root - 2A) / scale.
    f.sub(image, scale, a);
    f.add(image, image, image);
    f.add(image, image, root);
    f.mul_small(image + f.limbs(), scale, 4);
    select_limbs(part(codomain_at), image, part(codomain_at), point_limbs(f), is_origin);
}

void Link::codomain(Limb* curve, Scratch scratch) {
    if (degree_ > 4) return isogeny_->codomain(curve);
    if (degree_ == 3) return xisog3(f_, curve, part(0), temporaries(f_, scratch));
    if (shape_.formula == StepShape::four) return xisog4(f_, curve, part(0));
    copy_point(f_, curve, part(codomain_at));
}

void Link::evaluate(Limb* images, const Limb* points, Scratch scratch, std::size_t count) const {
    if (threads() > 1) return isogeny_->evaluate(images, points, count);
    for (std::size_t at = 0; at < count * point_limbs(f_); at += point_limbs(f_)) {
        if (has_constants()) {
            xeval_step(f_, images + at, points + at, shape_, constants(), temporaries(f_, scratch));
        } else {
            isogeny_->evaluate(images + at, points + at, scratch);
        }
    }
}

}  // namespace isoforge::core
