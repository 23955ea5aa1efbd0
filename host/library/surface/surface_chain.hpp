#pragma once

#include "host/library/surface/planning.hpp"
#include "host/library/surface/surface_steps.hpp"

struct isoforge_surface_chain {};

namespace isoforge::core {

// An isogeny between products of curves; <isoforge/surface.h> states the contract. Only the constructor
// allocates or throws.
class SurfaceChain final : public isoforge_surface_chain {
public:
    SurfaceChain(const Field& field, std::uint32_t most_steps, const SurfaceOptions& options = {});
    SurfaceChain(const SurfaceChain&) = delete;
    SurfaceChain& operator=(const SurfaceChain&) = delete;

    [[nodiscard]] unsigned threads() const { return executor_.threads(); }
    [[nodiscard]] const ThetaEngine& engine() const { return *engine_; }
    [[nodiscard]] const CompiledSchedule& schedule() const { return executor_.schedule(); }

    isoforge_status walk(Limb* images, const Limb* points, std::size_t count, const Limb* kernel,
                         std::uint32_t n, std::uint32_t extra, const Limb* domain);

    // The rest describes the last walk. evaluate() returns whether the points lie on the domain.
    Mask evaluate(Limb* images, const Limb* points, std::size_t count);
    void codomain(Limb* curves) const { steps_.ending().codomain(curves); }
    [[nodiscard]] Mask is_kani_split() const { return steps_.ending().is_kani_split(); }

private:
    [[nodiscard]] Executor plan(const SurfaceOptions& options);
    // For points 2 * pair and 2 * pair + 1 of `count`, or the last one alone.
    Mask load(Limb* value, const Limb* points, std::size_t pair, std::size_t count) const;
    void store(Limb* images, const Limb* value, std::size_t pair, std::size_t count, Scratch scratch) const;
    Mask evaluate_from(std::size_t first_pair, Limb* images, const Limb* points, std::size_t count);

    const Field& f_;
    std::unique_ptr<ThetaEngine> engine_;
    AdaptiveThreads own_threads_;
    AdaptiveThreads* adaptive_;  // null if the caller chose the plan, whose threads are then always used
    SurfaceSteps steps_;
    Executor executor_;
    unsigned threads_for_points_;
    ScratchMemory scratch_;  // for what follows the schedule
};

}  // namespace isoforge::core
