// From a degree to a plan: its steps, what they cost on this machine, and their schedule.
#pragma once

#include <isoforge/chain.h>

#include <optional>

#include "host/library/chain/costs.hpp"
#include "host/library/circuit/circuit.hpp"
#include "host/library/schedule/planning.hpp"
#include "host/library/strategy/effort.hpp"

namespace isoforge::core {

// Empty for ISOFORGE_PLANNER_AUTO.
Planner planner_of(isoforge_planner name, const strategy::Effort& effort = {});

struct ChainOptions {
    isoforge_method method = ISOFORGE_METHOD_AUTO;
    unsigned threads = 1;
    std::size_t points = 0;
    Planner planner = nullptr;  // without one, the quick plan for no more threads than there are cores
    std::size_t scalar_bits = 0;
    const Basis* basis = nullptr;
    std::optional<ChainCosts> costs = std::nullopt;
    const strategy::Plan* plan = nullptr;
    std::size_t walks = 0;
    // Lanes to use wherever they can be. Without this, the processor's best are used where they are faster.
    std::optional<isoforge_lanes> lanes = std::nullopt;
    // To walk as a circuit wherever that suits. Without this, the default plan does so if `walks` repay it.
    std::optional<CircuitLanes> circuit = std::nullopt;
    // For the default plan. Chains that are walked in turn may share one, so that each need not learn anew
    // that the cores are busy.
    AdaptiveThreads* adaptive_threads = nullptr;
};

// The degrees of the steps in their usual order, with a 2 last. Throws Error.
std::vector<std::uint32_t> steps_of(std::span<const PrimePower> degree);

// What a chain of these steps measures before it plans. `threads` may be null.
ChainCosts measure_costs(const Field& f, std::span<const std::uint32_t> degrees, const ChainOptions& options,
                         AdaptiveThreads* threads);

struct ChainPlan {
    std::vector<std::uint32_t> degrees;  // in the order of the walk
    strategy::Plan plan;
    unsigned threads_in_a_step = 1;                      // if above 1, the plan is for one core
    std::optional<CircuitLanes> circuit = std::nullopt;  // if set, one thread walks the plan as a circuit
};

// `threads` may be null. Throws Error.
ChainPlan plan_chain(const Field& f, std::span<const PrimePower> degree, ChainOptions options,
                     AdaptiveThreads* threads);

}  // namespace isoforge::core
