// The planners that a protocol may link. Each checks its problem, and throws std::invalid_argument. One that
// has no plan yet at its deadline throws Deadline::Overdue.
#pragma once

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {

class PerCurveTable;

// Whether a planner may permute the degrees of the chain.
enum class Order { given, free };

// The optimum for one core, whatever the problem's cores. With lanes, the optimum under PCP.
Plan plan_optimal(const Problem& problem, const Deadline* deadline = nullptr);

// The optimum under per-curve parallelism.
Plan plan_pcp(const Problem& problem, const Deadline* deadline = nullptr);

// The best of sampled PCP optima, scheduled by consecutive curves or by precedence. An iteration is a sample,
// and `seconds` only cut the samples short.
Plan plan_ccp(const Problem& problem, const Effort& effort = {});
Plan plan_pcs(const Problem& problem, const Effort& effort = {});
Plan plan_pcs(const Problem& problem, const PerCurveTable& table, const Effort& effort);

// For a chain to make as it is set up: a sheared strategy from preset parameters, scheduled once, or the PCP
// optimum if that is cheaper.
Plan plan_quick(const Problem& problem, const Deadline* deadline = nullptr);

// Fitted seeds, annealed. An iteration is a move. With the same seed, and plan_pcs at its default number of
// samples, it is no dearer than optimal, pcp, pcs or quick.
Plan plan_best(const Problem& problem, const Effort& effort = {}, Order order = Order::given);

// Every subtree split in half, and scheduled by consecutive curves. It takes no table, and so no time to
// speak of.
Plan plan_balanced(const Problem& problem);

// The problem with its degrees in the best of a few orders, the given one among them, by plan_quick. At the
// deadline, the best so far.
Problem reordered(const Problem& problem, const Deadline* deadline = nullptr);

}  // namespace isoforge::strategy
