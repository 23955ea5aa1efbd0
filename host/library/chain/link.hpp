#pragma once

#include <memory>

#include "host/library/chain/formulas.hpp"
#include "host/library/curve/curve.hpp"
#include "host/library/integer/slots.hpp"
#include "host/library/isogeny/isogeny.hpp"

namespace isoforge::core {

// One step of a chain: an isogeny of degree 2, 4 or an odd prime. A step of degree 2 is the last.
//
// The chain's first step for a prime is its `opening`. That one checks the order of its kernel, which settles
// it for the others, and it alone can have (0, 0) in its kernel. An even step puts its dual's kernel at (0,
// 0) and takes x = 1 and -1 to 1, so that the steps may come in any order.
//
// Every `scratch` holds scratch_limbs(). Once the kernel is set, any threads may evaluate while one finds the
// codomain.
class Link {
public:
    Link(const Field& field, std::uint32_t degree, bool is_opening, const IsogenyOptions& options = {});

    [[nodiscard]] std::uint32_t degree() const { return degree_; }
    [[nodiscard]] unsigned threads() const { return isogeny_ ? isogeny_->plan().threads : 1; }
    [[nodiscard]] std::size_t scratch_limbs() const;
    // If not, set_kernel() ignores its curve.
    [[nodiscard]] bool needs_domain() const { return is_opening_ || degree_ > 4; }

    // r = [degree]P, on any curve. r may be p.
    void multiply(Limb* r, const Limb* p, const Limb* curve, Scale curve_scale, Scratch scratch) const;

    void set_kernel(const Limb* generator, const Limb* curve, Scratch scratch);
    void codomain(Limb* curve, Scratch scratch);
    // `images` may be `points`. With several threads(), there is only one caller at a time.
    void evaluate(Limb* images, const Limb* points, Scratch scratch, std::size_t count = 1) const;

    // Whether the kernel had the right order, as far as this step checks.
    [[nodiscard]] Mask is_valid() const { return *memory_[0]; }
    // The codomain is y^2 = x^3 + A x^2 + c x, and this is c. Only an opening of degree 2 can make it not
    // one.
    [[nodiscard]] const Limb* linear_coefficient() const { return degree_ == 2 ? part(linear_at) : f_.one(); }

    // The map as data for xeval_step(), which every step has unless it uses square-root Vélu.
    [[nodiscard]] bool has_constants() const { return !isogeny_ || isogeny_->plan().baby_steps == 0; }
    [[nodiscard]] StepShape shape() const { return shape_; }
    [[nodiscard]] const Limb* constants() const { return isogeny_ ? isogeny_->kernel_points() : part(0); }
    // Null below degree 5.
    [[nodiscard]] const Isogeny* isogeny() const { return isogeny_.get(); }

private:
    // Positions in elements. Steps by xeval2() keep these after the constants of two maps.
    enum : std::size_t { codomain_at = 10, linear_at = 12, quadratic_parts };

    [[nodiscard]] Limb* part(std::size_t index) { return memory_[0] + 1 + index * f_.limbs(); }
    [[nodiscard]] const Limb* part(std::size_t index) const { return memory_[0] + 1 + index * f_.limbs(); }

    [[nodiscard]] Mask has_right_order(const Limb* generator, const Limb* curve, Scratch scratch) const;
    void open_with_four(const Limb* generator, const Limb* curve, Scratch scratch);
    void open_with_two(const Limb* generator, const Limb* curve, Scratch scratch);

    const Field& f_;
    std::uint32_t degree_;
    bool is_opening_;
    StepShape shape_;
    std::uint64_t addition_chain_ = 0;
    std::unique_ptr<Isogeny> isogeny_;  // from degree 5
    Slots memory_;                      // is_valid(), and then the parts
};

}  // namespace isoforge::core
