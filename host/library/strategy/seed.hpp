// Good strategies in one pass: a dynamic program whose subtrees branch off early, so that their
// multiplications overlap the work on earlier leaves.
#pragma once

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/strands.hpp"

namespace isoforge::strategy {

// From a table of parameters, by cores and pushed points.
Design preset_design(const Problem& problem, const Deadline* deadline = nullptr);

// Improves on `best` by a cross-entropy search around those parameters. An iteration is one design, scheduled
// once.
Design fitted_design(const Problem& problem, Design best, const Effort& effort);

}  // namespace isoforge::strategy
