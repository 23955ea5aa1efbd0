// Plans for steps so cheap that handing a point to another core takes as long as an operation. Leaves are
// grouped in blocks, each of which one core solves alone, and the cores share runs of operations that span a
// block. Nothing waits for a time step to end, so this takes the costs as the executor meets them.
#pragma once

#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {

// The problem is uniform and has no ladder, and `kernel` is the cost of finding a step from its leaf. The
// plan's cost is when its last core finishes, with the kernels. It is for one core unless more clearly pay.
Plan plan_in_blocks(const Problem& problem, double kernel);

}  // namespace isoforge::strategy
