#include "host/toolkit/research/research.hpp"

#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/library/strategy/task_graph.hpp"
#include "host/toolkit/research/methods.hpp"
#include "host/toolkit/research/solver.hpp"
#include "tests/library/strategy/support.hpp"

namespace isoforge::strategy {
namespace {

TEST_CASE("the shipped base cases are optimal") {
    const std::vector<Starts> shipped{
#include "host/toolkit/research/base_cases.inc"
    };
    constexpr int sizes = max_base_leaves - 2;
    REQUIRE(shipped.size() == sizes * (max_base_cores - 1));
    for (int i = 0; i < std::ssize(shipped); ++i) {
        const Problem problem = basic_problem(3 + i % sizes, 1, 1, 2 + i / sizes);
        INFO(problem.leaves() << " leaves on " << problem.cores << " cores");
        REQUIRE(std::ssize(shipped[i]) == problem.leaves());
        CHECK(same(checked(schedule_by_precedence(problem, from_starts(shipped[i]))),
                   lower_bound(problem).cost));
    }
}

TEST_CASE("the integer program finds and proves optima") {
    if (!has_solver()) {
        CHECK_THROWS_WITH(plan_ilp(basic_problem(5, 1, 1, 2)), test::mentions("coinor-libcbc-dev"));
        return;
    }
    SECTION("of Table 4.1, from a PCP schedule") {
        for (const auto& [leaves, cores, optimum] :
             {std::tuple{5, 2, 9}, {7, 2, 15}, {7, 3, 14}, {9, 4, 18}}) {
            const BoundedPlan result = improve_exactly(plan_pcp(basic_problem(leaves, 1, 1, cores)), {});
            const Plan& plan = result.plan;
            const double bound = result.bound;
            CHECK(checked(plan) == optimum);
            CHECK(bound == optimum);
        }
    }
    SECTION("that lie between the lower bound and best, in the extended model") {
        Random random(1);
        for (int trial = 0; trial < 25; ++trial) {
            INFO("trial " << trial);
            Problem problem = random_problem(4, random);
            problem.pushed %= 2;
            problem.ladder = 0;
            problem.lanes = {1};
            const BoundedPlan result = improve_exactly(plan_optimal(problem), {});
            const Plan& plan = result.plan;
            const double bound = result.bound;
            CHECK(bound == checked(plan));
            CHECK(at_most(lower_bound(problem).cost, plan.cost));
            CHECK(plan.cost <= plan_best(problem, {.iterations = 2000}).cost * 1.0001);
        }
    }
    SECTION("and cut short, it returns its best with a gap") {
        const BoundedPlan result = plan_ilp(basic_problem(14, 3, 2, 2), {.seconds = 0.05});
        const Plan& plan = result.plan;
        const double bound = result.bound;
        CHECK(bound < checked(plan));
        CHECK(bound >= lower_bound(plan.problem).cost);
    }
    SECTION("and cut short inside a linear program, it claims nothing false") {
        const BoundedPlan result = improve_exactly(plan_pcp(basic_problem(13, 1, 1, 5)), {.seconds = 0.3});
        const Plan& plan = result.plan;
        const double bound = result.bound;
        CHECK(checked(plan) >= 27);
        CHECK(bound <= 27);
    }
    SECTION("or takes them from the base cases") {
        for (int cores = 2; cores <= max_base_cores; ++cores) {
            const BoundedPlan result =
                plan_ilp(basic_problem(max_base_leaves, 1, 1, cores), {.iterations = 1});
            const Plan& plan = result.plan;
            const double bound = result.bound;
            CHECK(checked(plan) == bound);
        }
    }
    SECTION("whose base cases improve larger strategies") {
        const Problem problem = basic_problem(40, 1, 1, 3);
        CHECK(checked(plan_ilp(problem, {.iterations = 1000}).plan) < plan_pcs(problem).cost);
    }
}

TEST_CASE("both encodings of the genetic algorithm evolve an optimum, reproducibly") {
    const Problem problem = basic_problem(9, 1, 1, 3);
    for (const auto encoding : {Breeding::Encoding::binary, Breeding::Encoding::ternary}) {
        const Plan plan = plan_ga(problem, {.iterations = 60}, {encoding, 30});
        CHECK(checked(plan) == 19);
        CHECK(plan_ga(problem, {.iterations = 60, .threads = 2}, {encoding, 30}).schedule == plan.schedule);
    }
    const Problem larger = basic_problem(30, 1, 1, 3);
    CHECK(plan_ga(larger, {.iterations = 50}).cost < 0.95 * plan_ga(larger, {.iterations = 1}).cost);
    CHECK_THROWS_WITH(plan_ga(basic_problem(4000, 1, 1, 2), {}, {.population = 50}),
                      test::mentions("population"));
}

TEST_CASE("Q-learning comes close to Hu, online and offline") {
    const Problem problem = basic_problem(20, 3, 2, 3);
    const double first_try = checked(plan_rl(problem, {.iterations = 1}));
    for (const Update update : {Update::online, Update::offline}) {
        const double learned = checked(plan_rl(problem, {.iterations = 3000}, update));
        CHECK(learned < first_try);
        CHECK(learned <= 1.05 * plan_pcs(problem).cost);
    }
}

// Each look at this clock takes a second, so every method meets its deadline in its first table.
TEST_CASE("every method gives a valid plan soon after its time is up, on the longest chains") {
    static std::atomic<int> looks = 0;
    const std::atomic<bool> stop = GENERATE(false, true);
    const Effort effort{
        .seconds = stop ? 0.0 : 1.0, .clock = [] { return static_cast<double>(++looks); }, .stop = &stop};
    Problem mixed = basic_problem(2000, 25.8, 22.8, 2);
    mixed.chain.back().mul = 1;
    for (const Problem& problem : {basic_problem(max_leaves, 25.8, 22.8, 64), mixed}) {
        for (const PlanningMethod method :
             {PlanningMethod::optimal, PlanningMethod::pcp, PlanningMethod::ccp, PlanningMethod::pcs,
              PlanningMethod::rl, PlanningMethod::quick, PlanningMethod::best}) {
            CAPTURE(name_of(method), problem.leaves(), stop.load());
            looks = 0;
            const BoundedPlan result = plan_by(problem, {.method = method, .effort = effort});
            CHECK(result.is_cut_short);
            CHECK(result.plan.problem.cores == problem.cores);
            CHECK(assess(result).bound.cost <= checked(result.plan));
            CHECK(looks < 50);
        }
    }
}

TEST_CASE("a deadline that is met changes nothing") {
    const Problem problem = basic_problem(600, 3, 2, 4);
    const Effort effort{.iterations = 100, .seconds = 1e6};
    const BoundedPlan result = plan_by(problem, {.effort = effort});
    CHECK(!result.is_cut_short);
    CHECK(result.plan.schedule == plan_best(problem, effort).schedule);
    CHECK(assess(result).one_core == plan_optimal(problem).cost);
}

TEST_CASE("ga and rl give valid plans in the extended model") {
    Random random(2);
    for (int trial = 0; trial < 20; ++trial) {
        Problem problem = random_problem(8, random);
        checked(plan_ga(problem, {.iterations = 2}, {Breeding::Encoding::ternary, 5}));
        problem.ladder = 0;
        problem.lanes = {1};
        checked(plan_rl(problem, {.iterations = 20}));
    }
}

}  // namespace
}  // namespace isoforge::strategy
