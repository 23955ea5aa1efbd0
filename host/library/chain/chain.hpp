#pragma once

#include "host/library/chain/executor.hpp"
#include "host/library/chain/planning.hpp"

struct isoforge_chain {};

namespace isoforge::core {

// An isogeny of smooth degree; <isoforge/chain.h> states the contract. Only the constructor allocates or
// throws. An output array may be the very same as an input array.
class Chain final : public isoforge_chain, private Executor::Worker {
public:
    Chain(const Field& field, std::span<const PrimePower> degree, const ChainOptions& options = {});
    Chain(const Chain&) = delete;
    Chain& operator=(const Chain&) = delete;

    [[nodiscard]] const Field& field() const { return f_; }
    [[nodiscard]] Start start() const { return start_; }
    [[nodiscard]] unsigned threads() const { return std::max(executor_.threads(), threads_in_a_link_); }
    [[nodiscard]] const strategy::Plan& plan() const { return plan_.plan; }
    [[nodiscard]] const Program& program() const { return executor_.program(); }

    // Each suits one start(), and returns whether the order of the kernel was the degree.
    Mask walk(Limb* images, const Limb* points, std::size_t count, const Limb* kernel, const Limb* curve);
    Mask walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k, const Limb* basis,
              const Limb* curve);
    Mask walk(Limb* images, const Limb* points, std::size_t count, const std::uint8_t* k);

    // The rest describes the last walk. Pushing a point is xeval_step() for each link in turn.
    [[nodiscard]] std::span<const Link> links() const { return links_; }
    void evaluate(Limb* images, const Limb* points, std::size_t count);
    // As for a Link, the codomain is a Montgomery curve if its linear coefficient is one.
    [[nodiscard]] const Limb* codomain() const { return curves_[links_.size()]; }
    [[nodiscard]] const Limb* linear_coefficient() const { return links_.back().linear_coefficient(); }
    [[nodiscard]] Mask is_montgomery() const { return f_.equal(linear_coefficient(), f_.one()); }
    void j_invariant(Limb* j) const { core::j_invariant(f_, j, codomain(), linear_coefficient()); }

private:
    void choose_lanes(const ChainOptions& options);
    void prepare_short_ladder();
    Mask run(Limb* images, const Limb* points, std::size_t count);
    void perform(std::span<const Task> tasks, unsigned thread) override;
    void evaluate_together(std::span<const Task> tasks, Scratch scratch);

    const Field& f_;
    Start start_;
    ChainPlan plan_;
    std::vector<Link> links_;
    Executor executor_;
    unsigned threads_in_a_link_;
    unsigned threads_for_points_;

    std::optional<Basis> own_basis_;
    const Basis* basis_;
    std::optional<ShortLadder> short_ladder_;

    std::optional<LaneEvaluator> lanes_;
    std::size_t least_together_ = SIZE_MAX;  // evaluations in a walk that are worth a tile
    std::size_t least_resident_ = SIZE_MAX;  // the same for points that go through the whole chain

    Slots points_;
    Slots curves_;
    Slots ladder_state_;
    ScratchMemory scratch_;  // by thread
    const std::uint8_t* scalar_ = nullptr;
};

}  // namespace isoforge::core
