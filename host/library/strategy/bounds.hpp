#pragma once

#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {

// A cost that no schedule beats, with the degrees in the order given. docs/strategies.md has the proofs.
struct LowerBound {
    double cost;
    const char* reason;  // "path", "work" or "blocks"
};

LowerBound lower_bound(const Problem& problem);

}  // namespace isoforge::strategy
