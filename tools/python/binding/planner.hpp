#pragma once

#include "host/toolkit/research/methods.hpp"

namespace isoforge::python {

// Python's plan.
struct AssessedPlan {
    strategy::Plan plan;
    strategy::Assessment assessment;

    explicit AssessedPlan(const strategy::BoundedPlan& result)
        : plan(result.plan), assessment(assess(result)) {}
};

}  // namespace isoforge::python
