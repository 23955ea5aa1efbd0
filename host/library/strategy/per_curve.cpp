#include "host/library/strategy/per_curve.hpp"

#include <algorithm>

#include "host/library/strategy/builder.hpp"

namespace isoforge::strategy {
namespace {

// The operations that lead to one curve, each kind in the order in which it starts.
struct Curve {
    TimeStep evaluations;  // deepest first, as that one leads to the next kernel; pushed points last
    TimeStep multiplications;
};

std::vector<Curve> by_curve(const Problem& problem, const Strategy& strategy) {
    std::vector<Curve> curves(problem.leaves() + 1);
    for (const Operation& operation : strategy.operations) {
        Curve& curve = curves[operation.column];
        (operation.kind == Kind::mul ? curve.multiplications : curve.evaluations).push_back(operation);
    }
    for (int column = 1; column <= problem.leaves(); ++column) {
        TimeStep& evaluations = curves[column].evaluations;
        std::reverse(evaluations.begin(), evaluations.end());
        for (int point = 0; point < problem.pushed; ++point) {
            evaluations.push_back({Kind::push, column, point});
        }
    }
    return curves;
}

}  // namespace

Batches::Batches(const Problem& problem, const LinkCost& link, int most)
    : cost_(most + 1), first_step_(most + 1) {
    for (int n = 1; n <= most; ++n) {
        cost_[n] = link.iso + cost_[n - 1];
        first_step_[n] = 1;
        for (int width = 1; width <= problem.width(); ++width) {
            const int taken = std::min(n, width * problem.cores);
            const double sync = problem.cores > 1 ? problem.sync : 0;
            const double cost = link.iso * problem.lanes[width - 1] + sync + cost_[n - taken];
            if (cost < cost_[n]) {
                cost_[n] = cost;
                first_step_[n] = taken;
            }
        }
    }
}

Plan schedule_per_curve(const Problem& problem, const Strategy& strategy, const Deadline* deadline) {
    PlanBuilder builder(problem, 0, deadline);
    for (const auto& [evaluations, multiplications] : by_curve(problem, strategy)) {
        if (!evaluations.empty()) {
            int left = static_cast<int>(evaluations.size());
            const Batches batches(problem, link_of(problem, evaluations.front()), left);
            for (; left > 0; left -= batches.first_step(left)) {
                const auto first = evaluations.end() - left;
                builder.add(TimeStep(first, first + batches.first_step(left)));
            }
        }
        for (const Operation& multiplication : multiplications) {
            builder.add({multiplication});
        }
    }
    return std::move(builder).finish();
}

Plan schedule_consecutive_curves(const Problem& problem, const Strategy& strategy, const Deadline* deadline) {
    Curve all;
    for (const auto& [evaluations, multiplications] : by_curve(problem, strategy)) {
        all.evaluations.insert(all.evaluations.end(), evaluations.begin(), evaluations.end());
        all.multiplications.insert(all.multiplications.end(), multiplications.begin(), multiplications.end());
    }
    // The last column reached in each row, and then by each pushed point.
    const int leaves = problem.leaves();
    std::vector<int> reached(leaves + problem.pushed, 0);
    std::fill_n(reached.begin() + 1, leaves - 1, -1);
    const auto line = [&](const Operation& op) { return op.row + (op.kind == Kind::push ? leaves : 0); };
    const auto ready = [&](const Operation& op) {
        return op.kind == Kind::mul
                   ? reached[op.row - 1] >= op.column
                   : std::min(reached[line(op)], reached[leaves - op.column]) >= op.column - 1;
    };

    PlanBuilder builder(problem, 0, deadline);
    auto multiplication = all.multiplications.begin();
    auto evaluation = all.evaluations.begin();
    while (multiplication != all.multiplications.end() || evaluation != all.evaluations.end()) {
        TimeStep step;
        if (multiplication != all.multiplications.end() && ready(*multiplication)) {
            step.push_back(*multiplication++);
        }
        while (std::ssize(step) < problem.cores && evaluation != all.evaluations.end() &&
               ready(*evaluation)) {
            step.push_back(*evaluation++);
        }
        for (const Operation& operation : step) {
            reached[line(operation)] = operation.column;
        }
        builder.add(std::move(step));
    }
    return std::move(builder).finish();
}

}  // namespace isoforge::strategy
