// From a length to a plan: the engine, what its work costs on this machine, and the schedule.
#pragma once

#include "host/library/chain/planning.hpp"
#include "host/library/surface/engine.hpp"

namespace isoforge::core {

// The members that a ChainOptions has too mean the same.
struct SurfaceOptions {
    unsigned threads = 1;
    std::size_t points = 0;
    Planner planner = nullptr;
    isoforge_lanes lanes = ISOFORGE_LANES_AUTO;  // the widest to try, where a portable kind means none
    bool insists_on_lanes = false;               // even if the field measures faster
    std::optional<ChainCosts> costs = std::nullopt;
    const strategy::Plan* plan = nullptr;
    AdaptiveThreads* adaptive_threads = nullptr;
};

// Each throws Error. `threads` may be null.
int checked_length(std::uint32_t steps);
std::unique_ptr<ThetaEngine> choose_theta_engine(const Field& f, const SurfaceOptions& options);
// A leaf for each step, with the times in seconds of doubling and pushing a pair, unless costs are given.
// Each is the least of so many measurements.
strategy::Problem surface_problem(const ThetaEngine& engine, int steps, const SurfaceOptions& options,
                                  AdaptiveThreads* threads, int measurements = 1);
// The default planner.
strategy::Plan plan_surfaces_in_blocks(const strategy::Problem& problem);
strategy::Plan plan_surfaces(const ThetaEngine& engine, int steps, SurfaceOptions options,
                             AdaptiveThreads* threads);

}  // namespace isoforge::core
