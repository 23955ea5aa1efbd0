#pragma once

#include <mutex>

#include "host/library/chain/chain_circuit.hpp"

struct isoforge_chain {};

namespace isoforge::core {

// An isogeny of smooth degree; <isoforge/chain.h> states the contract. Only the constructor allocates or
// throws. An output array may be the very same as an input array.
class Chain final : public isoforge_chain {
public:
    Chain(const Field& field, std::span<const PrimePower> degree, const ChainOptions& options = {});
    Chain(const Chain&) = delete;
    Chain& operator=(const Chain&) = delete;

    [[nodiscard]] const Field& field() const { return f_; }
    [[nodiscard]] Start start() const { return steps_.start(); }
    [[nodiscard]] unsigned threads() const { return std::max(executor_.threads(), threads_in_a_link_); }
    [[nodiscard]] std::span<const std::uint32_t> degrees() const { return plan_.degrees; }
    [[nodiscard]] const strategy::Plan& plan() const { return plan_.plan; }
    [[nodiscard]] const CompiledSchedule& schedule() const { return executor_.schedule(); }
    // Null unless it walks as one.
    [[nodiscard]] const Circuit* circuit() const { return circuit_ ? &circuit_->circuit() : nullptr; }

    // Each suits one start(), and returns whether the order of the kernel was the degree.
    Mask walk(Limb* images, const Limb* points, std::size_t count, const Limb* kernel, const Limb* curve);
    Mask walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k, const Limb* basis,
              const Limb* curve);
    Mask walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k);

    // The rest describes the last walk. Pushing a point is xeval_step() for each link in turn.
    [[nodiscard]] std::span<const Link> links() const;
    [[nodiscard]] const Link& link(std::size_t step) const;  // quicker, after a circuit
    void evaluate(Limb* images, const Limb* points, std::size_t count);
    // As for a Link, the codomain is a Montgomery curve if its linear coefficient is one.
    [[nodiscard]] const Limb* codomain() const { return steps_.codomain(); }
    [[nodiscard]] const Limb* linear_coefficient() const {
        return steps_.links().back().linear_coefficient();
    }
    [[nodiscard]] Mask is_montgomery() const { return f_.equal(linear_coefficient(), f_.one()); }
    void j_invariant(Limb* j) const { core::j_invariant(f_, j, codomain(), linear_coefficient()); }

private:
    [[nodiscard]] std::optional<Fallback> fallback();
    Mask run(Limb* images, const Limb* points, std::size_t count);

    const Field& f_;
    AdaptiveThreads own_threads_;
    AdaptiveThreads* adaptive_;  // null if the caller chose the plan, whose threads are then always used
    ChainPlan plan_;
    EllipticSteps steps_;
    Executor executor_;
    // Few walks are asked for their links, so a circuit leaves those to links(), which threads may share.
    mutable std::optional<ChainCircuit> circuit_;
    mutable std::mutex finishing_;
    unsigned threads_in_a_link_;
    unsigned threads_for_points_;
    ScratchMemory scratch_;  // for the points that follow a walk
};

}  // namespace isoforge::core
