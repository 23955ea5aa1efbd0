#include "host/library/schedule/planning.hpp"

#include "host/library/strategy/planners.hpp"

namespace isoforge::core {
namespace {

// Trying other orders takes a dozen plans, whose time grows as the cube of the steps.
constexpr int most_reordered_steps = 320;

// The time that all the cores are busy, together.
double work_of(const strategy::Plan& plan) {
    const int row = plan.schedule.ladder_row;
    double work = plan.problem.ladder + (row > 0 ? plan.problem.ladder_cost(row) : 0);
    for (const strategy::TimeStep& operations : plan.schedule.steps) {
        strategy::for_each_core(operations, [&](auto share) { work += core_time(plan.problem, share); });
    }
    return work;
}

}  // namespace

strategy::Plan plan_steps(strategy::Problem problem, Pinned pinned, const Planner& planner) {
    const int movable = problem.leaves() - pinned.first - pinned.last;
    if (movable > 1 && movable <= most_reordered_steps) {
        const std::span middle = std::span(problem.chain).subspan(pinned.first, movable);
        strategy::Problem unpinned = problem;
        unpinned.chain.assign(middle.begin(), middle.end());
        std::ranges::copy(reordered(unpinned).chain, middle.begin());
    }
    return planner ? planner(problem) : plan_quick(problem);
}

Fallback plan_fallback(const strategy::Plan& plan, const ChainOutline& chain, AdaptiveThreads& threads) {
    strategy::Problem problem = plan.problem;
    problem.cores = 1;
    const strategy::Plan alone = plan_quick(problem);
    const double all_work = work_of(plan);
    return {compile(alone, chain), all_work > 0 ? work_of(alone) / all_work : 1, &threads};
}

}  // namespace isoforge::core
