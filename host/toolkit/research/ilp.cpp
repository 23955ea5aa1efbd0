#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/per_curve.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/library/strategy/task_graph.hpp"
#include "host/toolkit/research/research.hpp"
#include "host/toolkit/research/solver.hpp"

namespace isoforge::strategy {
namespace {

constexpr int max_exact_pushed = 4;

void require_solver() {
    if (!has_solver()) {
        throw std::runtime_error(
            "the ILP solver cannot be loaded: install CBC (Debian and Ubuntu: coinor-libcbc-dev; "
            "conda-forge: "
            "coin-or-cbc), and build again if this isoforge was built without it");
    }
}

// The shipped strategies, priced under the problem's own costs with some points waiting above them.
std::vector<BaseCase> base_cases(const Problem& problem, const Deadline* deadline) {
    const std::vector<Starts> shipped{
#include "host/toolkit/research/base_cases.inc"
    };
    const Batches last_isogeny(problem, problem.chain.front(), problem.pushed + max_base_cores);
    std::vector<BaseCase> cases;
    for (const Starts& starts : shipped) {
        BaseCase& base = cases.emplace_back(BaseCase{starts, {}});
        heed(deadline);
        Problem small = problem;
        small.chain.resize(starts.size(), problem.chain.front());
        for (int waiting = 0; waiting < std::min(problem.cores, max_base_cores); ++waiting, ++small.pushed) {
            base.cost.push_back(schedule_by_precedence(small, from_starts(starts), deadline).cost -
                                last_isogeny.cost(small.pushed));
        }
    }
    return cases;
}

// A base case's cost says little about how well it overlaps its neighbours. So every few samples come from a
// table on another random share of the base cases, the first on all of them.
Plan sample_on_base_cases(const Problem& problem, const Effort& effort) {
    constexpr std::uint64_t samples_per_table = 4;
    const Budget budget(effort, 1);
    const std::vector<BaseCase> all = base_cases(problem, effort.deadline);
    Random random(effort.seed);
    Plan best = no_plan(problem);
    const auto sample = [&](bool is_first) {
        const double share = is_first ? 1 : std::pow(random.unit(), 2);
        std::vector<BaseCase> some;
        std::ranges::copy_if(all, std::back_inserter(some),
                             [&](const BaseCase&) { return random.chance(share); });
        Effort sampling = budget.part(samples_per_table);
        sampling.seed = random.next();
        keep_cheaper(best,
                     plan_pcs(problem, PerCurveTable(problem, effort.deadline, std::move(some)), sampling));
    };
    sample(true);
    in_time([&] {
        for (std::uint64_t done = samples_per_table; budget.allows(done); done += samples_per_table)
            sample(false);
    });
    return best;
}

}  // namespace

BoundedPlan plan_ilp(const Problem& problem, const Effort& effort) {
    check(problem);
    require_solver();
    const bool exact = problem.leaves() <= max_exact_leaves && problem.pushed <= max_exact_pushed;
    if (problem.ladder > 0 || problem.width() > 1 || !(exact || problem.uniform())) {
        throw std::invalid_argument(
            fmt::format("ilp takes no ladder and no lanes, and several degrees only up to {} "
                        "leaves and {} pushed points; use best",
                        max_exact_leaves, max_exact_pushed));
    }
    Effort limited = effort;
    if (effort.iterations == 0 && effort.seconds == 0) limited.seconds = default_ilp_seconds;
    const Budget budget(limited, 0);
    const double bound = lower_bound(problem, effort.deadline).cost;
    if (!exact) return {sample_on_base_cases(problem, budget.part(effort.iterations)), bound};

    Plan incumbent = plan_pcs(problem, budget.part(0, 0.1));
    if (problem.uniform()) keep_cheaper(incumbent, sample_on_base_cases(problem, budget.part(200, 0.1)));
    if (incumbent.cost <= bound * (1 + 1e-9)) return {incumbent, incumbent.cost};
    BoundedPlan result = improve_exactly(std::move(incumbent), budget.part(effort.iterations));
    result.bound = std::min(std::max(result.bound, bound), result.plan.cost);
    return result;
}

std::string base_case_line(int leaves, int cores, const Effort& effort) {
    require_solver();
    const Problem problem = basic_problem(leaves, 1, 1, cores);
    BoundedPlan exact = improve_exactly(plan_pcp(problem), effort);
    Plan& plan = exact.plan;
    const bool solved = exact.bound == plan.cost;
    if (!solved) keep_cheaper(plan, plan_best(problem, {.iterations = 4'000'000}));
    const Starts starts = starts_of(strategy_of(problem, plan.schedule));
    return fmt::format("{{{}}},  // {} cores: {} steps, {}", fmt::join(starts, ", "), cores, plan.cost,
                       solved ? "proved" : "open");
}

}  // namespace isoforge::strategy
