#include "host/library/strategy/planners.hpp"

#include <algorithm>
#include <limits>

#include "host/library/strategy/annealer.hpp"
#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/per_curve.hpp"
#include "host/library/strategy/seed.hpp"
#include "host/library/strategy/task_graph.hpp"
#include "tests/library/strategy/support.hpp"

namespace isoforge::strategy {
namespace {

TEST_CASE("every planner gives a valid plan above the lower bound, in every model") {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        INFO("trial " << trial);
        const Problem problem = random_problem(30, random);
        const double bound = lower_bound(problem).cost;
        const Effort effort{.iterations = 3};
        const Strategy any = from_starts(random_starts(problem.leaves(), random));
        for (const Plan& plan :
             {plan_optimal(problem), plan_pcp(problem), plan_ccp(problem, effort), plan_pcs(problem, effort),
              plan_quick(problem), schedule_by_precedence(problem, any),
              schedule_consecutive_curves(problem, any)}) {
            REQUIRE(at_most(bound, checked(plan)));
        }
    }
}

TEST_CASE("the PCP table finds the optimum of an exhaustive search") {
    Random random(2);
    for (int trial = 0; trial < 150; ++trial) {
        INFO("trial " << trial);
        const Problem problem = random_problem(7, random);
        if (problem.leaves() == 1) continue;
        double least = std::numeric_limits<double>::infinity();
        for_all_starts(problem.leaves(), [&](const Starts& starts) {
            const Strategy strategy = from_starts(starts);
            const bool must_be_canonical = problem.cores > 1 || problem.width() > 1;
            if (must_be_canonical && !splits_of(strategy)) return;
            least = std::min(least, schedule_per_curve(problem, strategy).cost);
        });
        REQUIRE(same(plan_pcp(problem).cost, least));
    }
}

TEST_CASE("Coffman-Graham is never beaten by Hu on two cores with equal costs") {
    Random random(4);
    const Problem problem = basic_problem(25, 1, 1, 2);
    for (int trial = 0; trial < 200; ++trial) {
        const TaskGraph graph(problem, from_starts(random_starts(problem.leaves(), random)));
        REQUIRE(schedule_by_labels(problem, graph, coffman_graham_labels(graph)).cost <=
                schedule_by_labels(problem, graph, hu_labels(graph)).cost);
    }
}

TEST_CASE("the annealer's running cost is that of its schedule") {
    Random random(5);
    for (int trial = 0; trial < 150; ++trial) {
        INFO("trial " << trial);
        const Problem problem = random_problem(60, random);
        if (problem.leaves() < 3) continue;
        Annealer annealer(
            problem, fitted_design(problem, preset_design(problem), {.seed = random.next(), .iterations = 5}),
            Order::free);
        annealer.run({.iterations = 2000}, 0, 1, 0);
        const Plan plan = annealer.best_plan();
        REQUIRE(at_most(lower_bound(plan.problem).cost, checked(plan)));
        REQUIRE(std::ranges::is_permutation(plan.problem.chain, problem.chain));
        // It only estimates lanes that hold several degrees.
        if (problem.uniform() || problem.width() == 1)
            REQUIRE(std::abs(annealer.best_cost() / plan.cost - 1) < 1e-5);
    }
}

TEST_CASE("best is no dearer than pcs, whatever the costs") {
    Random random(6);
    for (const double mul : {1e-6, 0.2, 0.9, 1.0, 3.0, 1e6}) {
        const Problem problem = basic_problem(24, mul, 1, random.between(2, 6));
        CHECK(checked(plan_best(problem, {.iterations = 2000})) <= plan_pcs(problem).cost);
    }
    for (int trial = 0; trial < 15; ++trial) {
        const Problem problem = random_problem(20, random);
        CHECK(checked(plan_best(problem, {.iterations = 2000}, Order::free)) <= plan_pcs(problem).cost);
    }
}

TEST_CASE("annealing improves on the classical plans, also where evaluations are dearer") {
    for (const double iso : {22.8, 40.0}) {
        const Problem problem = basic_problem(100, 25.8, iso, 4);
        const double best = checked(plan_best(problem, {.iterations = 40'000}));
        CHECK(best < 0.95 * plan_pcs(problem).cost);
        CHECK(best < 0.99 * plan_quick(problem).cost);
    }
}

TEST_CASE("a seed and an iteration count give one plan, on any number of threads") {
    const Problem problem = basic_problem(40, 3, 2, 3);
    const Plan plan = plan_best(problem, {.seed = 7, .iterations = 10'000});
    CHECK(plan_best(problem, {.seed = 7, .iterations = 10'000, .threads = 3}).schedule == plan.schedule);
    CHECK(plan_best(problem, {.seed = 7, .iterations = 10'000, .seconds = 1e6}).schedule == plan.schedule);
    CHECK(plan_best(problem, {.seed = 8, .iterations = 10'000}).schedule != plan.schedule);
}

TEST_CASE("a search ends when its clock says so") {
    static int looks = 0;
    const Effort effort{.seconds = 500, .clock = [] { return static_cast<double>(++looks); }};
    const Problem problem = basic_problem(40, 3, 2, 3);
    for (const std::uint64_t iterations : {0UL, 1UL << 60}) {
        looks = 0;
        Effort bounded = effort;
        bounded.iterations = iterations;
        checked(plan_best(problem, bounded));
        CHECK(looks < 600);
    }
}

TEST_CASE("a search that is told to stop returns what it has") {
    const std::atomic<bool> stop = true;
    const Problem problem = basic_problem(40, 3, 2, 3);
    CHECK(checked(plan_best(problem, {.seconds = 1e9, .stop = &stop})) <= plan_quick(problem).cost);
}

TEST_CASE("dear synchronising brings the plan back to one core") {
    Problem problem = basic_problem(50, 3, 2, 4);
    problem.sync = 100;
    CHECK(same(checked(plan_quick(problem)), plan_optimal(problem).cost));
}

TEST_CASE("the order of the degrees is chosen") {
    for (const int cores : {1, 4}) {
        Problem problem{.chain = std::vector(20, LinkCost{10, 1, 3}), .cores = cores};
        problem.chain.insert(problem.chain.begin(), 20, LinkCost{1, 10, 5});
        const Problem better = reordered(problem);
        CHECK(std::ranges::is_permutation(better.chain, problem.chain));
        CHECK(checked(plan_quick(better)) < 0.9 * plan_quick(problem).cost);
        CHECK(plan_best(problem, {.iterations = 1000}).problem.chain == problem.chain);
    }
}

TEST_CASE("the quick plan takes a long chain on many cores") {
    const Problem problem = basic_problem(1000, 25.8, 22.8, 64);
    CHECK(checked(plan_quick(problem)) < 0.9 * plan_pcp(problem).cost);
}

}  // namespace
}  // namespace isoforge::strategy
