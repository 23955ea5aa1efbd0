#pragma once

#include <cmath>

#include "host/library/strategy/random.hpp"
#include "host/library/strategy/strategy.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::strategy {

inline bool same(double a, double b) { return std::abs(a - b) <= 1e-9 * std::abs(b); }
inline bool at_most(double a, double b) { return a <= b * (1 + 1e-9); }

// The cost of a plan, once it has proved valid and to cost what it says.
inline double checked(const Plan& plan) {
    validate(plan.problem, plan.schedule);
    REQUIRE(same(plan.cost, cost(plan.problem, plan.schedule)));
    return plan.cost;
}

inline Starts random_starts(int leaves, Random& random) {
    Starts starts(leaves);
    for (int leaf = 0; leaf < leaves - 1; ++leaf) starts[leaf] = random.between(0, leaf);
    return starts;
}

// Calls visit(starts) for every vector of this many leaves.
template <class Visit>
void for_all_starts(int leaves, Visit visit) {
    Starts starts(leaves);
    for (int carry = 0; carry < leaves - 1;) {
        visit(starts);
        for (carry = 1; carry < leaves - 1 && ++starts[carry] > carry; ++carry) starts[carry] = 0;
    }
}

// Each extension of the model is present in about a third of these.
inline Problem random_problem(int most_leaves, Random& random) {
    const auto cost = [&] { return std::exp(random.normal()); };
    std::vector<LinkCost> kinds(random.chance(0.3) ? 3 : 1);
    for (std::uint32_t i = 0; i < kinds.size(); ++i) kinds[i] = {cost(), cost(), 3 + 2 * i};
    Problem problem{.chain = std::vector<LinkCost>(random.between(1, most_leaves)),
                    .cores = random.between(1, 10)};
    for (LinkCost& link : problem.chain) link = kinds[random.below(kinds.size())];
    if (random.chance(0.3)) problem.pushed = random.between(1, 4);
    if (random.chance(0.3)) problem.sync = cost() / 2;
    if (random.chance(0.3)) problem.ladder = cost() * problem.leaves();
    if (random.chance(0.3)) problem.lanes = {1, 1.2, 1.9, 2};
    return problem;
}

}  // namespace isoforge::strategy
