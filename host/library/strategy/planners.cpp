#include "host/library/strategy/planners.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "host/library/strategy/builder.hpp"
#include "host/library/strategy/per_curve.hpp"
#include "host/library/strategy/seed.hpp"
#include "host/library/strategy/task_graph.hpp"

namespace isoforge::strategy {
namespace {

Strategy any_optimum(const PerCurveTable& table) {
    Random random(0);
    return from_starts(table.sample(random));
}

void split_evenly(Starts& starts, int first, int last) {
    if (first == last) return;
    const int middle = (first + last) / 2;
    starts[middle] = first;
    split_evenly(starts, first, middle);
    split_evenly(starts, middle + 1, last);
}

// The cheapest plan that draw(random) returns. By default the samples add up to a few million operations,
// which take under a second.
template <class Draw>
Plan best_sample(const Effort& effort, Draw draw) {
    const Budget clock(effort, 1);
    Random random(effort.seed);
    Plan best = draw(random);
    std::uint64_t operations = 1;
    for (const TimeStep& step : best.schedule.steps) {
        operations += step.size();
    }
    const std::uint64_t usual = std::clamp<std::uint64_t>(2'000'000 / operations, 1, 1000);
    const Budget budget(clock.part(effort.iterations == 0 ? usual : effort.iterations), 0);
    in_time([&] {
        for (std::uint64_t done = 1; budget.allows(done); ++done) keep_cheaper(best, draw(random));
    });
    return best;
}

}  // namespace

Plan plan_optimal(const Problem& problem, const Deadline* deadline) {
    check(problem);
    Problem serial = problem;
    serial.cores = 1;
    Plan plan = plan_pcp(serial, deadline);
    plan.problem.cores = problem.cores;
    return plan;
}

Plan plan_pcp(const Problem& problem, const Deadline* deadline) {
    check(problem);
    return schedule_per_curve(problem, any_optimum(PerCurveTable(problem, deadline)), deadline);
}

Plan plan_ccp(const Problem& problem, const Effort& effort) {
    check(problem);
    const PerCurveTable table(problem, effort.deadline);
    return best_sample(effort, [&](Random& random) {
        return schedule_consecutive_curves(problem, from_starts(table.sample(random)), effort.deadline);
    });
}

Plan plan_pcs(const Problem& problem, const Effort& effort) {
    check(problem);
    return plan_pcs(problem, PerCurveTable(problem, effort.deadline), effort);
}

Plan plan_pcs(const Problem& problem, const PerCurveTable& table, const Effort& effort) {
    return best_sample(effort, [&](Random& random) {
        // The table knows nothing of ladders, so the size of the subtree that overlaps one is sampled too.
        const auto head =
            overlaps_ladder(problem) ? std::optional(random.below(problem.leaves() - 1)) : std::nullopt;
        return schedule_by_precedence(problem, from_starts(table.sample(random, head)), effort.deadline);
    });
}

Plan plan_quick(const Problem& problem, const Deadline* deadline) {
    check(problem);
    if (problem.cores == 1 && PerCurveTable::fits(problem)) {
        return plan_optimal(problem, deadline);
    }
    Plan plan = StrandScheduler(problem, preset_design(problem, deadline), deadline).plan();
    // PCP wins where evaluations are far dearer, or fill lanes. For several degrees its table soon gets slow.
    constexpr double quick_table = 1 << 28;
    if (problem.uniform() ||
        std::pow(problem.leaves(), 3) * PerCurveTable::depth_of(problem) <= quick_table) {
        in_time([&] { keep_cheaper(plan, plan_pcp(problem, deadline)); });
    }
    return plan;
}

Plan plan_balanced(const Problem& problem) {
    check(problem);
    Starts starts(problem.leaves());
    split_evenly(starts, 0, problem.leaves() - 1);
    return schedule_consecutive_curves(problem, from_starts(starts));
}

Problem reordered(const Problem& problem, const Deadline* deadline) {
    check(problem);
    if (problem.uniform()) {
        return problem;
    }
    using Measure = double (*)(const LinkCost&);
    constexpr std::array<Measure, 3> measures{
        [](const LinkCost& link) { return link.mul; },
        [](const LinkCost& link) { return link.iso; },
        [](const LinkCost& link) { return link.mul / link.iso; },
    };
    std::vector<std::vector<LinkCost>> orders{problem.chain};
    for (const Measure measure : measures) {
        for (const double sign : {1.0, -1.0}) {
            std::vector<LinkCost> chain = problem.chain;
            std::sort(chain.begin(), chain.end(), [&](const LinkCost& a, const LinkCost& b) {
                return std::tuple(sign * measure(a), a.degree, a.mul, a.iso) <
                       std::tuple(sign * measure(b), b.degree, b.mul, b.iso);
            });
            // A link near either end is crossed by the fewest strands, so the heavy ones may belong at both.
            std::vector<LinkCost> folded(chain.size());
            for (std::size_t i = 0; i < chain.size(); ++i) {
                folded[i % 2 == 0 ? i / 2 : chain.size() - 1 - i / 2] = chain[i];
            }
            for (const auto* order : {&chain, &folded}) {
                if (std::find(orders.begin(), orders.end(), *order) == orders.end()) {
                    orders.push_back(*order);
                }
            }
        }
    }
    Plan best = no_plan(problem);
    Problem candidate = problem;
    in_time([&] {
        for (const std::vector<LinkCost>& order : orders) {
            candidate.chain = order;
            keep_cheaper(best, plan_quick(candidate, deadline));
        }
    });
    return best.problem;
}

}  // namespace isoforge::strategy
