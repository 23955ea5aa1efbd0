#pragma once

#include "host/library/strategy/model.hpp"

#include "host/library/strategy/effort.hpp"

namespace isoforge::strategy {

// A cost that no schedule beats, with the degrees in the order given. docs/strategies.md has the proofs.
struct LowerBound {
    double cost;
    const char* reason;  // "path", "work" or "blocks"
};

LowerBound lower_bound(const Problem& problem, const Deadline* deadline = nullptr);

}  // namespace isoforge::strategy
