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
    Link(const Field& field, std::uint32_t degree, bool is_opening, const IsogenyOptions& options = {},
         Dispatcher* dispatcher = nullptr);

    [[nodiscard]] std::uint32_t degree() const { return degree_; }
    [[nodiscard]] bool is_opening() const { return is_opening_; }
    [[nodiscard]] std::uint64_t addition_chain() const { return addition_chain_; }
    [[nodiscard]] unsigned threads() const { return isogeny_ ? isogeny_->plan().threads : 1; }
    [[nodiscard]] std::size_t scratch_limbs() const;
    // If not, set_kernel() ignores its curve.
    [[nodiscard]] bool needs_domain() const { return is_opening_ || degree_ > 4; }

    // r = [degree]P, on any curve. r may be p.
    void multiply(Limb* r, const Limb* p, const Limb* curve, Scale curve_scale, Scratch scratch) const;

    void set_kernel(const Limb* generator, const Limb* curve, Scratch scratch);
    void codomain(Limb* curve, Scratch scratch);
    // An image may be its point. With several threads(), there is only one caller at a time.
    void evaluate(Limb* image, const Limb* point, Scratch scratch) const;
    void evaluate(Limb* images, const Limb* points, std::size_t count, Scratch scratch) const;

    // Whether the kernel had the right order, as far as this step checks.
    [[nodiscard]] Mask is_valid() const { return is_valid_; }
    // The codomain is y^2 = x^3 + A x^2 + c x, and this is c. Only an opening of degree 2 can make it not
    // one.
    [[nodiscard]] const Limb* linear_coefficient() const { return degree_ == 2 ? linear_.data() : f_.one(); }

    // The map as data for xeval_step(), which every step has unless it uses square-root Vélu.
    [[nodiscard]] bool has_constants() const { return !isogeny_ || isogeny_->plan().baby_steps == 0; }
    [[nodiscard]] StepShape shape() const { return shape_; }
    [[nodiscard]] const Limb* constants() const {
        return isogeny_ ? isogeny_->kernel_points() : constants_[0];
    }
    // Null below degree 5.
    [[nodiscard]] const Isogeny* isogeny() const { return isogeny_.get(); }

private:
    [[nodiscard]] TwoIsogenyView<Limb> two_isogeny() { return view_at<TwoIsogenyView>(f_, constants_[0]); }
    [[nodiscard]] CurveView<Limb> found_codomain() { return curve_at(f_, codomain_.data()); }

    [[nodiscard]] Mask has_right_order(const Limb* generator, const Limb* curve, Scratch scratch) const;

    const Field& f_;
    std::uint32_t degree_;
    bool is_opening_;
    StepShape shape_;
    std::uint64_t addition_chain_ = 0;
    std::unique_ptr<Isogeny> isogeny_;  // from degree 5
    Slots constants_;                   // below degree 5
    SecretLimbs codomain_;              // 2-isogenies find it with their constants
    SecretLimbs linear_;                // for degree 2
    Mask is_valid_ = ~Mask{0};          // only an opening writes it
};

}  // namespace isoforge::core
