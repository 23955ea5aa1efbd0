#pragma once

#include "host/toolkit/research/methods.hpp"

namespace isoforge::python {

// Python's plan.
struct AssessedPlan {
    strategy::Plan plan;
    strategy::Assessment assessment;
    bool is_cut_short;

    explicit AssessedPlan(const strategy::BoundedPlan& result)
        : plan(result.plan), assessment(assess(result)), is_cut_short(result.is_cut_short) {}
};

}  // namespace isoforge::python
