#include "host/toolkit/curves/tangent_map.hpp"

#include <isoforge/error.hpp>

namespace isoforge {
namespace {

using core::Limb;

// The numbers a + a' e with e^2 = 0, as a and a' in a row. A formula over them differentiates itself.
class DualNumbers {
public:
    using Word = Limb;

    explicit DualNumbers(const core::Field& f) : f_(f), n_(f.limbs()), term_(n_) {}

    [[nodiscard]] std::size_t limbs() const { return 2 * n_; }
    void copy(Limb* r, const Limb* a) const { std::copy_n(a, limbs(), r); }
    void add(Limb* r, const Limb* a, const Limb* b) const {
        for (const std::size_t at : {n_, 0UL}) f_.add(r + at, a + at, b + at);
    }
    void sub(Limb* r, const Limb* a, const Limb* b) const {
        for (const std::size_t at : {n_, 0UL}) f_.sub(r + at, a + at, b + at);
    }
    void add_sub(Limb* sum, Limb* difference, const Limb* a, const Limb* b) const {
        for (const std::size_t at : {n_, 0UL}) f_.add_sub(sum + at, difference + at, a + at, b + at);
    }
    // The formulas pass a constant second.
    void mul(Limb* r, const Limb* a, const Limb* b) const {
        const bool varies = core::limbs_are_zero(b + n_, n_) == 0;
        if (varies) f_.mul(term_.data(), a, b + n_);
        f_.mul(r + n_, a + n_, b);
        if (varies) f_.add(r + n_, r + n_, term_.data());
        f_.mul(r, a, b);
    }
    void sqr(Limb* r, const Limb* a) const {
        f_.mul(r + n_, a + n_, a);
        f_.add(r + n_, r + n_, r + n_);
        f_.sqr(r, a);
    }

private:
    const core::Field& f_;
    std::size_t n_;
    mutable std::vector<Limb> term_;
};

}  // namespace

TangentMap::TangentMap(const core::Chain& chain) : f_(chain.field()) {
    const std::size_t n = f_.limbs();
    std::vector<Limb> kernel;
    for (const core::Link& link : chain.links()) {
        if (link.degree() > ISOFORGE_MAX_VELU_DEGREE) {
            throw Error(ISOFORGE_DEGREE_TOO_LARGE, "the degree has a prime factor past the limit of 2^20");
        }
        const core::StepShape shape =
            link.has_constants() ? link.shape() : core::StepShape{core::StepShape::velu, link.degree() / 2};
        if (!link.has_constants()) {
            kernel.resize(shape.constants() * n);
            link.isogeny()->all_kernel_points(kernel.data());
        }
        const Limb* const own = link.has_constants() ? link.constants() : kernel.data();
        for (std::size_t i = 0; i < shape.constants(); ++i) {
            constants_.insert(constants_.end(), own + i * n, own + (i + 1) * n);
            constants_.resize(constants_.size() + n);
        }
        shapes_.push_back(shape);
    }
}

std::vector<Limb> TangentMap::push(std::array<const Limb*, 4> point) const {
    const DualNumbers duals(f_);
    std::vector<Limb> limbs((2 + core::step_temporaries) * duals.limbs());
    for (std::size_t i = 0; i < point.size(); ++i) f_.copy(&limbs[i * f_.limbs()], point[i]);
    const auto [p, temporaries] =
        core::carve<core::PointView>(core::make_view<core::Room<Limb, 2 + core::step_temporaries>>(
            [&](std::size_t i) { return &limbs[i * duals.limbs()]; }));
    const Limb* constants = constants_.data();
    for (const core::StepShape shape : shapes_) {
        core::xeval_step(duals, p, p, shape, constants, temporaries);
        constants += shape.constants() * duals.limbs();
    }
    return limbs;
}

bool TangentMap::evaluate(Limb* image, Limb* derivative, const Limb* x) const {
    std::vector<Limb> pushed = push({x, f_.one(), f_.one(), f_.zero()});
    const auto [top, d_top, bottom, d_bottom] =
        core::make_view<core::Room<Limb, 4>>([&](std::size_t i) { return &pushed[i * f_.limbs()]; });
    if (f_.invert(bottom, bottom) == 0) return false;
    f_.mul(image, top, bottom);
    f_.mul(d_bottom, d_bottom, image);
    f_.sub(derivative, d_top, d_bottom);
    f_.mul(derivative, derivative, bottom);  // (X / Z)' = (X' - Z' X / Z) / Z
    return true;
}

// The point x = 1 / e goes to X / (Z' e).
void TangentMap::leading_coefficient(Limb* r) const {
    const std::vector<Limb> pushed = push({f_.one(), f_.zero(), f_.zero(), f_.one()});
    f_.invert(r, &pushed[3 * f_.limbs()]);
    f_.mul(r, r, pushed.data());
}

}  // namespace isoforge
