// Every planner under its name, for the front ends.
#pragma once

#include <isoforge/chain.h>

#include <array>
#include <optional>
#include <string_view>

#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/toolkit/research/research.hpp"

namespace isoforge::strategy {

enum class PlanningMethod { optimal, pcp, ccp, pcs, ilp, ga, rl, quick, best };

// In the order of Method.
inline constexpr std::array<std::string_view, 9> method_names{"optimal", "pcp", "ccp",   "pcs", "ilp",
                                                              "ga",      "rl",  "quick", "best"};

inline std::string_view name_of(PlanningMethod method) {
    return method_names[static_cast<std::size_t>(method)];
}

// Those that libisoforge has too.
inline constexpr std::pair<PlanningMethod, isoforge_planner> library_planners[]{
    {PlanningMethod::quick, ISOFORGE_PLANNER_QUICK}, {PlanningMethod::optimal, ISOFORGE_PLANNER_OPTIMAL},
    {PlanningMethod::pcp, ISOFORGE_PLANNER_PCP},     {PlanningMethod::ccp, ISOFORGE_PLANNER_CCP},
    {PlanningMethod::pcs, ISOFORGE_PLANNER_PCS},     {PlanningMethod::best, ISOFORGE_PLANNER_BEST}};

// What the front ends say of a plan that is_cut_short.
inline constexpr const char* cut_short_warning =
    "the planner was cut short, so this schedule may cost more than its full result";

struct PlannerChoice {
    PlanningMethod method = PlanningMethod::best;
    Order order = Order::free;
    Effort effort{};
    Breeding breeding{};              // for ga
    Update update = Update::offline;  // for rl
};

// The bound is 0 unless the solver proved one. It returns soon after the effort is spent, whatever the size:
// a method that has nothing by then gives way to plan_balanced().
BoundedPlan plan_by(Problem problem, const PlannerChoice& choice);

struct Assessment {
    LowerBound bound;
    double gap;                      // the share of the cost that the bound leaves open
    std::optional<double> one_core;  // the optimum there, if its table fits in memory and time
};

Assessment assess(const BoundedPlan& result);

}  // namespace isoforge::strategy
