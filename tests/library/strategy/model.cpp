#include <limits>

#include "host/library/strategy/task_graph.hpp"
#include "tests/library/strategy/support.hpp"

namespace isoforge::strategy {
namespace {

using test::mentions;
constexpr Kind push = Kind::push;

const Schedule three_leaves{0,
                            {{{Kind::mul, 0, 1}},
                             {{Kind::mul, 0, 2}},
                             {{Kind::iso, 1, 1, 0}, {Kind::iso, 1, 0, 1}},
                             {{Kind::iso, 2, 0}}}};

TEST_CASE("each part of the model is charged as documented") {
    Problem problem = basic_problem(3, 10, 1, 2);
    Schedule schedule = three_leaves;
    const auto charged = [&] {
        validate(problem, schedule);
        return cost(problem, schedule);
    };
    CHECK(charged() == 22);
    SECTION("synchronising, on the one step with two cores") {
        problem.sync = 100;
        CHECK(charged() == 122);
    }
    SECTION("several degrees: the last one is multiplied away first") {
        problem.chain = {{1000, 1, 2}, {200, 2, 3}, {30, 4, 5}};
        CHECK(price(problem, {Kind::mul, 0, 1}) == 30);
        CHECK(charged() == 30 + 200 + 1 + 2);
    }
    SECTION("lanes") {
        problem.lanes = {1, 1.5};
        schedule.steps[2][1].core = 0;
        CHECK(charged() == 22.5);
    }
    SECTION("a pushed point goes through the last isogeny too") {
        problem.pushed = 1;
        schedule.steps[3].push_back({push, 1, 0, 1});
        schedule.steps.push_back({{push, 2, 0}});
        CHECK_THROWS_WITH(charged(), mentions("pushed point 0 never reaches"));
        schedule.steps.push_back({{push, 3, 0}});
        CHECK(charged() == 24);
    }
    SECTION("a ladder") {
        problem.ladder = 60;
        CHECK(charged() == 82);
        // The short ladder ends at 40 and the multiplication at 50. The root is there at 60.
        schedule.ladder_row = 1;
        schedule.steps.erase(schedule.steps.begin());
        CHECK(charged() == 62);
    }
}

TEST_CASE("the validator names the first illegal step") {
    const Problem problem = basic_problem(3, 1, 1, 2);
    const auto with_step = [&](int number, TimeStep step) {
        Schedule schedule = three_leaves;
        schedule.steps[number - 1] = std::move(step);
        validate(problem, schedule);
    };
    constexpr int huge = std::numeric_limits<int>::max();
    CHECK_THROWS_WITH(with_step(1, {}), "step 1: it is empty");
    CHECK_THROWS_WITH(with_step(1, {{Kind::mul, 0, 1, 0}, {Kind::mul, 0, 2, 1}}),
                      mentions("step 1: mul (0, 2) needs operand (0, 1)"));
    CHECK_THROWS_WITH(with_step(2, {{Kind::iso, 1, 0}}), mentions("step 2: iso (1, 0) needs kernel (0, 2)"));
    CHECK_THROWS_WITH(with_step(2, {{Kind::mul, 0, 1}}), "step 2: mul (0, 1) repeats a point of step 1");
    CHECK_THROWS_WITH(with_step(3, {{Kind::iso, 1, 1, 0}, {Kind::iso, 1, 0, 0}}),
                      mentions("step 3: core 0 cannot run"));
    CHECK_THROWS_WITH(with_step(3, {{Kind::iso, 1, 1, 1}, {Kind::iso, 1, 0, 0}}), mentions("order of core"));
    CHECK_THROWS_WITH(with_step(4, {{Kind::iso, 2, 0, 2}}), mentions("step 4: iso (2, 0) needs core 2"));
    CHECK_THROWS_WITH(with_step(3, {{Kind::iso, 1, 0}}), mentions("step 4: iso (2, 0) needs kernel (1, 1)"));
    for (const Operation outside : {Operation{Kind::iso, 2, 1},
                                    {Kind::iso, 0, 1},
                                    {Kind::mul, 2, 0},
                                    {Kind::mul, -1, 1},
                                    {Kind::mul, huge, huge},
                                    {push, 1, 0}}) {
        CHECK_THROWS_WITH(with_step(4, {outside}), mentions("outside the triangle"));
    }
    CHECK_THROWS_WITH(validate(problem, {0, {three_leaves.steps[0]}}), "leaf (0, 2) is never reached");
    CHECK_THROWS_WITH(validate(problem, {1, {}}), mentions("needs a ladder cost"));
}

TEST_CASE("a problem out of range is refused") {
    CHECK_THROWS_WITH(basic_problem(5, 1, 1, 0), mentions("cores"));
    CHECK_THROWS_WITH(basic_problem(0, 1, 1, 1), mentions("leaves"));
    CHECK_THROWS_WITH(basic_problem(max_leaves + 1, 1, 1, 1), mentions("4096"));
    for (const double bad : {0.0, -1.0, 1e300, std::numeric_limits<double>::infinity(), std::nan("")}) {
        CHECK_THROWS_WITH(basic_problem(5, bad, 1, 1),
                          mentions("multiplication must be positive and finite"));
        CHECK_THROWS_WITH(basic_problem(5, 1, bad, 1), mentions("evaluation must be positive and finite"));
    }
    CHECK_THROWS_WITH(check({.chain = {LinkCost{}}, .lanes = {1, 0.5}}), mentions("never fall"));
}

TEST_CASE("start columns and splits describe their strategies") {
    int canonical = 0;
    for_all_starts(7, [&](const Starts& starts) {
        const Strategy strategy = from_starts(starts);
        REQUIRE(starts_of(strategy) == starts);
        canonical += splits_of(strategy).has_value() ? 1 : 0;
    });
    CHECK(canonical == 132);  // the binary trees with seven leaves
    const std::vector splits{3, 1, 1, 2, 1};
    CHECK(splits_of(from_splits(splits)) == splits);
}

TEST_CASE("the task graph keeps exactly the edges that no path implies") {
    Random random(3);
    for (int trial = 0; trial < 100; ++trial) {
        Problem problem = basic_problem(random.between(2, 10), 1, 1, 2);
        problem.pushed = trial % 2;
        const TaskGraph graph(
            problem, trace_strategy(problem.leaves(), [&, seed = random.next()](int column, int row) {
                return Random(seed + column * 100 + row).chance(0.5);
            }));
        std::vector<std::vector<bool>> follows(graph.size(), std::vector<bool>(graph.size()));
        for (int task = 0; task < graph.size(); ++task) {
            const auto [operation, needs] = graph[task];
            for (const int need : needs) {
                if (need == TaskGraph::none) continue;
                for (int i = 0; i < task; ++i)
                    follows[task][i] = follows[task][i] || i == need || follows[need][i];
            }
            if (needs[0] != TaskGraph::none && needs[1] != TaskGraph::none) {
                REQUIRE_FALSE((follows[needs[0]][needs[1]] || follows[needs[1]][needs[0]]));
            }
            for (int i = 0; i < task && operation.kind == Kind::iso; ++i) {
                const Operation& other = graph[i].operation;
                if (other.column == operation.column - 1 && other.row == operation.row)
                    REQUIRE(follows[task][i]);
            }
        }
    }
}

}  // namespace
}  // namespace isoforge::strategy
