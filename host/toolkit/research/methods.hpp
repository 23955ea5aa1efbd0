// Every planner under its name, for the front ends.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/toolkit/research/research.hpp"

namespace isoforge::strategy {

enum class Method { optimal, pcp, ccp, pcs, ilp, ga, rl, quick, best };

// In the order of Method.
inline constexpr std::array<std::string_view, 9> method_names{"optimal", "pcp", "ccp",   "pcs", "ilp",
                                                              "ga",      "rl",  "quick", "best"};

struct PlannerChoice {
    Method method = Method::best;
    Order order = Order::free;
    Effort effort{};
    Breeding breeding{};              // for ga
    Update update = Update::offline;  // for rl
};

// The bound is 0 unless the solver proved one.
BoundedPlan plan_by(Problem problem, const PlannerChoice& choice);

struct Assessment {
    LowerBound bound;
    double gap;                      // the share of the cost that the bound leaves open
    std::optional<double> one_core;  // the optimum there, if its table fits in memory
};

Assessment assess(const BoundedPlan& result);

}  // namespace isoforge::strategy
