#pragma once

#include "host/library/integer/slots.hpp"
#include "host/library/schedule/steps.hpp"
#include "host/library/surface/ending.hpp"

namespace isoforge::core {

// The steps of a chain of surfaces, for the executor. A value is two points: four halves on the first domain,
// and then a pair. A shorter chain walks the same schedule, whose last steps are then the identity.
class SurfaceSteps final : public Steps {
public:
    SurfaceSteps(const Field& f, const ThetaEngine& engine, int most_steps);

    [[nodiscard]] int most_steps() const { return most_steps_; }

    // Before a walk. With extra torsion, the generators have order 2^(n + 2).
    void begin(int n, bool has_extra_torsion, const Limb* domain);
    // Two points of the domain as a value. Returns whether they lie on it.
    Mask load(Limb* value, const Limb* first, const Limb* second) const;

    // After it: computes the ending, and returns the first fault of the chain.
    isoforge_status finish(Scratch scratch);
    [[nodiscard]] const ChainEnding& ending() const { return ending_; }
    // Takes a loaded value as far as a walk does.
    void push(Limb* value, Scratch scratch) const;
    // From there to the images of its first `count` points.
    void store(Limb* images, const Limb* value, std::size_t count, Scratch scratch) const;

    [[nodiscard]] ChainOutline outline() const override;
    void multiply(Limb* r, const Limb* value, int step, Domain domain, Scratch scratch) const override;
    void set_kernel(int step, const Limb* generator, Scratch scratch) override;
    void find_codomain(int /*step*/, Scratch /*scratch*/) override {}  // set_kernel() has found it
    void evaluate(std::span<const Evaluation> evaluations, Scratch scratch) const override;
    // Prepares a surface for doubling.
    void normalise(int domain) override;

private:
    struct alignas(sharing_bytes) StepStatus {
        FirstFault fault;
    };

    void copy_value(Limb* r, const Limb* value, int domain) const;
    void load_octets(Limb* octets, const Limb* elements) const;
    void evaluate_step(Limb* image, const Limb* value, int step, Scratch scratch) const;
    // Each returns whether the codomain's null point has a zero.
    Mask set_gluing(FirstFault& fault, const Limb* generator, Scratch scratch);
    Mask set_step(FirstFault& fault, int step, const Limb* generator, Scratch scratch);

    const Field& f_;
    const ThetaEngine& engine_;
    std::size_t octet_;
    int most_steps_;
    int n_ = 0;
    int ending_step_ = 0;  // the first that is left to the ending
    bool has_extra_torsion_ = false;
    SecretLimbs domain_;
    Slots charts_;
    Slots steps_;        // that of the ending holds its pair
    Slots reciprocals_;  // by domain
    std::vector<StepStatus> statuses_;
    ChainEnding ending_;
};

}  // namespace isoforge::core
