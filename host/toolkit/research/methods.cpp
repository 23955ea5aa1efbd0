#include "host/toolkit/research/methods.hpp"

#include <utility>

#include "host/library/strategy/per_curve.hpp"

namespace isoforge::strategy {

BoundedPlan plan_by(Problem problem, const PlannerChoice& choice) {
    const Budget budget(choice.effort, 0);
    if (choice.order == Order::free) {
        const int cores = std::exchange(problem.cores, choice.method == Method::optimal ? 1 : problem.cores);
        problem = reordered(problem);
        problem.cores = cores;
    }
    const Effort effort = budget.part(choice.effort.iterations);
    switch (choice.method) {
        case Method::optimal: return {plan_optimal(problem), 0};
        case Method::pcp: return {plan_pcp(problem), 0};
        case Method::ccp: return {plan_ccp(problem, effort), 0};
        case Method::pcs: return {plan_pcs(problem, effort), 0};
        case Method::ga: return {plan_ga(problem, effort, choice.breeding), 0};
        case Method::rl: return {plan_rl(problem, effort, choice.update), 0};
        case Method::quick: return {plan_quick(problem), 0};
        case Method::best: return {plan_best(problem, effort, choice.order), 0};
        case Method::ilp: break;
    }
    return plan_ilp(problem, effort);
}

Assessment assess(const BoundedPlan& result) {
    constexpr double with_rounding = 1 + 1e-9;
    const Plan& plan = result.plan;
    LowerBound bound = lower_bound(plan.problem);
    if (result.bound > bound.cost * with_rounding) bound = {result.bound, "solver"};
    Assessment assessment{bound, plan.cost > bound.cost * with_rounding ? 1 - bound.cost / plan.cost : 0, {}};

    Problem serial = plan.problem;
    serial.cores = 1;
    if (PerCurveTable::fits(serial)) assessment.one_core = plan_optimal(serial).cost;
    return assessment;
}

}  // namespace isoforge::strategy
