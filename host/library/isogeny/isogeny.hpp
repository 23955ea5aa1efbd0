#pragma once

#include <optional>

#include "host/library/integer/slots.hpp"
#include "host/library/isogeny/resultants.hpp"

struct isoforge_isogeny {};

namespace isoforge::core {

// An isogeny of odd prime degree, by Vélu's method or its square-root form: the map that fixes x = 0, 1 and
// -1. Only the constructor allocates or throws, and the time of the rest depends on the plan alone. An output
// may be the very same memory as an input.
class Isogeny : public isoforge_isogeny {
public:
    Isogeny(const Field& field, const IsogenyPlan& plan, Dispatcher* dispatcher = nullptr);
    Isogeny(const Field& field, std::uint32_t degree, const IsogenyOptions& options = {},
            Dispatcher* dispatcher = nullptr)
        : Isogeny(field, plan_isogeny(field, degree, options), dispatcher) {}

    [[nodiscard]] const Field& field() const { return f_; }
    [[nodiscard]] const IsogenyPlan& plan() const { return plan_; }

    // For a plan with maskable points: the degree of the kernels to come, which may be secret.
    void set_degree(std::uint32_t degree) { *degree_.data() = degree; }

    // These three run on the plan's threads, in the isogeny's own scratch. KPS, xISOG and xEVAL.
    void set_kernel(const Limb* generator, const Limb* curve);
    void codomain(Limb* curve);
    void evaluate(Limb* images, const Limb* points, std::size_t count);

    // xEVAL on the calling thread. Any number of threads may do this at once, also during codomain(), each
    // with scratch_limbs() of scratch.
    void evaluate(Limb* image, const Limb* point, Scratch scratch) const;
    [[nodiscard]] std::size_t scratch_limbs() const { return shared_limbs(1) + thread_limbs(); }

    // The Edwards forms of the plan().leftover() points of K. With Vélu's method, xeval_velu() takes these.
    [[nodiscard]] const Limb* kernel_points() const { return kernel_points_.data(); }
    // Writes those of all degree / 2 multiples of the generator, whatever the plan.
    void all_kernel_points(Limb* points) const;

private:
    [[nodiscard]] KernelIn<Field> kernel() const { return row_at<EdwardsView>(f_, kernel_points()); }
    [[nodiscard]] std::size_t shared_limbs(unsigned threads) const;
    [[nodiscard]] std::size_t thread_limbs() const;
    [[nodiscard]] Workspace workspace_of(unsigned threads, Scratch& scratch) const;
    void evaluate(Limb* image, const Limb* point, Workspace workspace) const;
    [[nodiscard]] Mask lacks(std::size_t kernel_point) const;
    void multiply_leftover(PointView<Limb> products, EdwardsView<const Limb> p, Slice slice,
                           Scratch scratch) const;
    void raise_coefficient(Limb* r, const Limb* base, const Limb* product, Scratch scratch) const;

    const Field& f_;
    IsogenyPlan plan_;
    Dispatcher* dispatcher_;
    std::optional<Resultants> resultants_;
    SecretLimbs degree_{1};
    SecretLimbs generator_;
    SecretLimbs edwards_curve_;
    SecretLimbs kernel_points_;
    ScratchMemory scratch_;
};

}  // namespace isoforge::core
