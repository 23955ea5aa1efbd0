// The exact figures and the worked examples of Phalakarn's thesis.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/per_curve.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/library/strategy/task_graph.hpp"
#include "tests/library/strategy/support.hpp"
#include "tests/support/files.hpp"

namespace isoforge::strategy {
namespace {

nlohmann::json published(const char* table) {
    return nlohmann::json::parse(
        test::read_file(test::source_path("tests/library/strategy/published.json")))[table];
}

Problem problem_of(const nlohmann::json& cell) {
    return basic_problem(cell["leaves"], cell["mul"], cell["iso"], cell["cores"]);
}

TEST_CASE("the twelve cells of Tables 4.2 and 4.3") {
    for (const auto& cell : published("cells")) {
        INFO(cell.dump());
        const Problem problem = problem_of(cell);
        CHECK(same(checked(plan_optimal(problem)), cell["single_core"]));
        CHECK(same(checked(plan_pcp(problem)), cell["pcp"]));
        CHECK(checked(plan_pcs(problem, {.iterations = 200})) <= 1.02 * cell["pcs"].get<double>());
        CHECK(checked(plan_quick(problem)) < cell["best"].get<double>());
        const LowerBound bound = lower_bound(problem);
        CHECK(std::abs(bound.cost - cell["lower_bound"].get<double>()) < 0.11);
        CHECK(bound.reason == cell["by"].get<std::string>());
    }
}

TEST_CASE("Table 4.4: many cores") {
    for (const auto& cell : published("table_4_4")) {
        INFO(cell.dump());
        CHECK(same(checked(plan_pcp(problem_of(cell))), cell["pcp"]));
    }
}

TEST_CASE("Table 4.1: best finds every optimum") {
    for (const auto& row : published("table_4_1")) {
        for (int leaves = 3; leaves <= 14; ++leaves) {
            INFO(leaves << " leaves on " << row["cores"] << " cores");
            const Problem problem = basic_problem(leaves, 1, 1, row["cores"]);
            CHECK(checked(plan_pcp(problem)) == row["pcp"][leaves - 3].get<double>());
            CHECK(checked(plan_best(problem)) == row["optimal"][leaves - 3].get<double>());
            CHECK(same(lower_bound(problem).cost, row["optimal"][leaves - 3]));
        }
    }
}

TEST_CASE("Examples 3.7, 3.9 and 3.13: one core") {
    const auto serial = [](const std::vector<int>& splits, double mul) {
        return checked(schedule_per_curve(basic_problem(6, mul, 1, 1), from_splits(splits)));
    };
    CHECK(serial({5, 4, 3, 2, 1}, 100) == 1505);
    CHECK(serial({1, 1, 1, 1, 1}, 100) == 515);
    CHECK(serial({3, 1, 1, 2, 1}, 1) == 16);
    CHECK(serial({2, 2, 1, 1, 1}, 1) == 16);
}

TEST_CASE("Examples 3.14, 3.15 and 4.15: a strategy that is not canonical") {
    const Strategy strategy = from_starts({0, 0, 0, 2, 0});
    CHECK(checked(schedule_per_curve(basic_problem(5, 100, 1, 2), strategy)) == 505);
    CHECK(checked(schedule_by_precedence(basic_problem(5, 1, 1, 2), strategy)) == 9);
    for (const auto label : {hu_labels, coffman_graham_labels}) {
        const Problem problem = basic_problem(5, 100, 1, 2);
        const TaskGraph graph(problem, strategy);
        CHECK(checked(schedule_by_labels(problem, graph, label(graph))) == 4 * 100 + 4 + 100);
    }
}

TEST_CASE("Examples 3.5 and 3.16: the seven strategies with four leaves") {
    std::vector<Strategy> all;
    for (int genes = 0; genes < 8; ++genes) {
        const Strategy strategy = trace_strategy(
            4, [&](int column, int row) { return (genes >> (2 * column + row - 3) & 1) != 0; });
        if (std::ranges::find(all, strategy) == all.end()) all.push_back(strategy);
    }
    const auto costing = [&](int cores, double cost) {
        return std::ranges::count_if(all, [&](const Strategy& strategy) {
            return checked(schedule_per_curve(basic_problem(4, 1, 1, cores), strategy)) <= cost;
        });
    };
    CHECK(all.size() == 7);
    CHECK(costing(2, 7) == 4);
    CHECK(costing(3, 6) == 1);
}

TEST_CASE("Examples 3.18 and 4.1: PCP, CCP and PCS") {
    const Problem two_cores = basic_problem(8, 1, 1, 2);
    for (const auto& splits : {std::vector{1, 1, 1, 4, 3, 1, 1}, std::vector{1, 1, 1, 4, 1, 2, 1}}) {
        CHECK(checked(schedule_per_curve(two_cores, from_splits(splits))) == 25);
        CHECK(checked(schedule_consecutive_curves(two_cores, from_splits(splits))) == 22);
    }
    const Problem three_cores = basic_problem(9, 1, 1, 3);
    const Strategy strategy = from_splits(std::vector{1, 2, 2, 1, 1, 1, 1, 1});
    CHECK(checked(schedule_per_curve(three_cores, strategy)) == 21);
    CHECK(checked(schedule_consecutive_curves(three_cores, strategy)) == 20);
    CHECK(checked(schedule_by_precedence(three_cores, strategy)) == 19);
}

// Algorithm 3.4, which counts steps without making them. Its line 9 has `=` where `<=` is meant.
double ccp_by_counting(const Strategy& strategy, int cores, double mul, double iso) {
    std::vector<int> muls(strategy.leaves + 1);
    std::vector<int> isos(strategy.leaves + 1);
    for (const Operation& operation : strategy.operations)
        ++(operation.kind == Kind::mul ? muls : isos)[operation.column];
    const auto steps_for = [](int count, int each) { return (count + each - 1) / each; };
    double cost = muls[0] * mul;
    int leftover = 0;
    for (int column = 1; column < strategy.leaves; ++column) {
        int bin = isos[column] - leftover;
        if (isos[column] < cores) {
            bin = cores - leftover;
            leftover = isos[column] - bin;
        }
        if (leftover <= 0) {
            bin -= cores;
            cost += iso;
        }
        const int shared = std::min(muls[column], steps_for(std::max(bin, 0), cores - 1));
        const int rest = std::max(bin - (cores - 1) * muls[column], 0);
        cost += shared * std::max(mul, iso) + (muls[column] - shared) * mul + steps_for(rest, cores) * iso;
        leftover = steps_for(rest, cores) * cores - rest;
    }
    return cost;
}

TEST_CASE("the CCP schedule costs what Algorithm 3.4 counts") {
    for_all_starts(8, [](const Starts& starts) {
        const Strategy strategy = from_starts(starts);
        for (int cores = 2; cores <= 5 && splits_of(strategy); ++cores) {
            REQUIRE(checked(schedule_consecutive_curves(basic_problem(8, 100, 101, cores), strategy)) ==
                    ccp_by_counting(strategy, cores, 100, 101));
        }
    });
}

TEST_CASE("section 5.3: vector lanes") {
    const auto with_lanes = [](double mul, int cores) {
        Problem problem = basic_problem(186, mul, 4900, cores);
        for (const double cycles : {5800, 9300, 9400, 13600, 14500, 16400, 16500})
            problem.lanes.push_back(cycles / 4900);
        return problem;
    };
    // n multiplications take 5200 n + 800 cycles, and each canonical strategy has 185 runs of them.
    const std::vector<double> modified_pcp{5314100, 4309500, 3842400, 3569800};
    const std::vector<double> table_5_8{4.06e6, 3.66e6, 3.39e6};
    for (int cores = 1; cores <= 4; ++cores) {
        const Plan plan = plan_pcp(with_lanes(5200, cores));
        CHECK(same(checked(plan) + 185 * 800, modified_pcp[cores - 1]));
        if (cores == 1) continue;
        const Plan by_precedence =
            schedule_by_precedence(with_lanes(6000, cores), strategy_of(plan.problem, plan.schedule));
        CHECK(std::abs(checked(by_precedence) / table_5_8[cores - 2] - 1) < 0.03);  // its ties are not stated
    }
}

TEST_CASE("Algorithm 5.1: the first subtree overlaps the ladder") {
    Problem problem = basic_problem(186, 25.8, 22.8, 2);
    problem.ladder = 186 * 25.8;
    const Plan plan = plan_pcs(problem, {.iterations = 100});
    CHECK(plan.schedule.ladder_row > 0);
    problem.ladder = 0;
    CHECK(checked(plan) < plan_pcs(problem, {.iterations = 100}).cost + 186 * 25.8 / 2);
}

TEST_CASE("PCP at the costs of \"Parallel strategies for SIDH\"") {
    for (const auto& [cores, cost] :
         {std::pair{1, 13926344}, {2, 10651714}, {3, 9268944}, {4, 8458510}, {8, 6921014}}) {
        CHECK(checked(plan_pcp(basic_problem(186, 11902, 8108, cores))) == cost);
    }
}

}  // namespace
}  // namespace isoforge::strategy
