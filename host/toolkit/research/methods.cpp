#include "host/toolkit/research/methods.hpp"

#include "host/library/strategy/per_curve.hpp"

namespace isoforge::strategy {

namespace {

BoundedPlan run_method(const Problem& problem, const PlannerChoice& choice, const Effort& effort) {
    switch (choice.method) {
        case PlanningMethod::optimal: return {plan_optimal(problem, effort.deadline), 0};
        case PlanningMethod::pcp: return {plan_pcp(problem, effort.deadline), 0};
        case PlanningMethod::ccp: return {plan_ccp(problem, effort), 0};
        case PlanningMethod::pcs: return {plan_pcs(problem, effort), 0};
        case PlanningMethod::ga: return {plan_ga(problem, effort, choice.breeding), 0};
        case PlanningMethod::rl: return {plan_rl(problem, effort, choice.update), 0};
        case PlanningMethod::quick: return {plan_quick(problem, effort.deadline), 0};
        case PlanningMethod::best: return {plan_best(problem, effort, choice.order), 0};
        case PlanningMethod::ilp: break;
    }
    return plan_ilp(problem, effort);
}

}  // namespace

BoundedPlan plan_by(Problem problem, const PlannerChoice& choice) {
    const Budget budget(choice.effort, 0);
    const int cores = problem.cores;
    const int cores_used = choice.method == PlanningMethod::optimal ? 1 : cores;
    const Deadline for_order(budget.part(0, 0.5));
    if (choice.order == Order::free) {
        problem.cores = cores_used;
        problem = reordered(problem, &for_order);
        problem.cores = cores;
    }

    Effort effort = budget.part(choice.effort.iterations);
    const Deadline deadline(effort);
    effort.deadline = &deadline;
    BoundedPlan result{no_plan(problem), 0};
    if (!in_time([&] { result = run_method(problem, choice, effort); })) {
        problem.cores = cores_used;
        result.plan = plan_balanced(problem);
        result.plan.problem.cores = cores;
    }
    result.is_cut_short = for_order.was_missed() || deadline.was_missed();
    result.effort_left = budget.part(0);
    return result;
}

Assessment assess(const BoundedPlan& result) {
    constexpr double with_rounding = 1 + 1e-9;
    const Deadline deadline(result.effort_left);
    const Plan& plan = result.plan;
    LowerBound bound = lower_bound(plan.problem, &deadline);
    if (result.bound > bound.cost * with_rounding) bound = {result.bound, "solver"};
    Assessment assessment{bound, plan.cost > bound.cost * with_rounding ? 1 - bound.cost / plan.cost : 0, {}};

    Problem serial = plan.problem;
    serial.cores = 1;
    if (PerCurveTable::fits(serial))
        in_time([&] { assessment.one_core = plan_optimal(serial, &deadline).cost; });
    return assessment;
}

}  // namespace isoforge::strategy
