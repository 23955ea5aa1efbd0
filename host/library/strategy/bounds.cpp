#include "host/library/strategy/bounds.hpp"

#include <algorithm>
#include <array>

#include "host/library/strategy/planners.hpp"

namespace isoforge::strategy {
namespace {

// The fewest steps for 2 to 14 leaves, on 2 to 8 cores (Phalakarn, "On Parallel Computation of Large
// Smooth-Degree Isogeny", Table 4.1).
constexpr std::array<std::array<int, 13>, 7> fewest_steps{{
    {2, 4, 7, 9, 12, 15, 18, 21, 24, 27, 30, 33, 37},
    {2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 27, 29, 32},
    {2, 4, 6, 8, 11, 13, 15, 18, 20, 23, 25, 27, 30},
    {2, 4, 6, 8, 10, 13, 15, 17, 20, 22, 24, 27, 29},
    {2, 4, 6, 8, 10, 12, 15, 17, 19, 21, 24, 26, 28},
    {2, 4, 6, 8, 10, 12, 14, 17, 19, 21, 23, 26, 28},
    {2, 4, 6, 8, 10, 12, 14, 16, 19, 21, 23, 25, 27},
}};

struct Totals {
    double first_column = 0;  // the multiplications that lead to the first kernel
    double evaluations = 0;   // one for each isogeny that is evaluated at all
    double cheapest = 0;
};

Totals totals_of(const Problem& problem) {
    Totals totals{.cheapest = problem.chain.front().mul};
    for (int i = 0; i < problem.leaves(); ++i) {
        const LinkCost& link = problem.chain[i];
        totals.first_column += i > 0 ? link.mul : 0;
        totals.evaluations += i + 1 < problem.leaves() || problem.pushed > 0 ? link.iso : 0;
        totals.cheapest = std::min({totals.cheapest, link.mul, link.iso});
    }
    return totals;
}

// The least work after the first kernel, with every evaluation at the best rate of the lanes. Past the
// deadline it counts the pushed points alone, which still bounds it.
double later_work(const Problem& problem, const Totals& totals, const Deadline* deadline) {
    double rate = 1;
    for (int n = 1; n <= problem.width(); ++n) {
        rate = std::min(rate, problem.lanes[n - 1] / n);
    }
    Problem serial{.chain = problem.chain};
    double pushing = 0;
    for (LinkCost& link : serial.chain) {
        link.iso = std::max(link.iso * rate, min_cost);
        pushing += problem.pushed * link.iso;
    }
    double least = totals.first_column;
    in_time([&] { least = plan_optimal(serial, deadline).cost; });
    return least - totals.first_column + pushing;
}

// When a leaf appears, nothing lies to the right of its column. So the next n leaves take as many steps as a
// triangle of n + 1 leaves does after its first column.
int later_steps(int leaves, int cores) {
    const auto& fewest = fewest_steps[cores - 2];
    std::vector<int> steps(leaves);
    for (int reached = 1; reached < leaves; ++reached) {
        for (int n = 1; n <= std::min<int>(reached, fewest.size()); ++n) {
            steps[reached] = std::max(steps[reached], steps[reached - n] + fewest[n - 1] - n);
        }
    }
    return steps.back();
}

}  // namespace

LowerBound lower_bound(const Problem& problem, const Deadline* deadline) {
    check(problem);
    const Totals totals = totals_of(problem);
    const double work = later_work(problem, totals, deadline);
    const int cores = problem.cores;

    const bool has_ladder = problem.ladder > 0;
    LowerBound bound{(has_ladder ? problem.ladder : totals.first_column) + totals.evaluations, "path"};
    const auto raise = [&](double cost, const char* reason) {
        bound = cost > bound.cost ? LowerBound{cost, reason} : bound;
    };
    if (has_ladder) {
        raise((problem.ladder + work) / cores, "work");
        return bound;
    }
    // The last steps cannot be full: each operation there serves a leaf of its own, and a step yields one
    // leaf.
    const bool tapers = problem.basic() && cores < problem.leaves();
    raise(totals.first_column + work / cores + (tapers ? totals.cheapest * (cores - 1) / 2 : 0), "work");
    if (problem.width() == 1 && cores >= 2 && cores - 2 < std::ssize(fewest_steps)) {
        raise(totals.first_column + totals.cheapest * later_steps(problem.leaves(), cores), "blocks");
    }
    return bound;
}

}  // namespace isoforge::strategy
