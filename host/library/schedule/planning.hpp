// From what the steps of a chain cost to their order and their schedule.
#pragma once

#include <functional>

#include "host/library/schedule/executor.hpp"
#include "host/library/strategy/model.hpp"

namespace isoforge::core {

// It keeps the order of the chain that it is given.
using Planner = std::function<strategy::Plan(const strategy::Problem&)>;

// How many steps at each end of a chain must keep their positions.
struct Pinned {
    int first = 0;
    int last = 0;
};

// problem.chain has the costs by position, and problem.ladder that of the set-up. The steps between the
// pinned ones may take any order, and the plan's chain tells which they took. Without a planner it is the
// quick plan. Throws std::invalid_argument.
strategy::Plan plan_steps(strategy::Problem problem, Pinned pinned = {}, const Planner& planner = nullptr);

// The same steps in the same order on one core. A schedule for several does more work in all.
Fallback plan_fallback(const strategy::Plan& plan, const ChainOutline& chain, AdaptiveThreads& threads);

}  // namespace isoforge::core
