// Per-curve and consecutive-curve parallelism (Hutchinson and Karabina, "Constructing Canonical Strategies
// for Parallel Implementation of Isogeny Based Cryptography"), with Phalakarn's form for vector lanes.
#pragma once

#include <vector>

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/random.hpp"
#include "host/library/strategy/strategy.hpp"

namespace isoforge::strategy {

// The cheapest way to run some evaluations of one isogeny on the cores and their lanes.
class Batches {
public:
    Batches(const Problem& problem, const LinkCost& link, int most);

    double cost(int evaluations) const { return cost_[evaluations]; }
    int first_step(int evaluations) const { return first_step_[evaluations]; }

private:
    std::vector<double> cost_;
    std::vector<int> first_step_;
};

// PCP: multiplications run alone, and evaluations only beside others of the same isogeny.
Plan schedule_per_curve(const Problem& problem, const Strategy& strategy, const Deadline* deadline = nullptr);

// CCP: evaluations start in the order of PCP, but as soon as they are ready, beside the next multiplication.
Plan schedule_consecutive_curves(const Problem& problem, const Strategy& strategy,
                                 const Deadline* deadline = nullptr);

// A ready-made subtree for a chain of one degree.
struct BaseCase {
    Starts starts;
    std::vector<double> cost;  // by the number of points that wait above it, up to the number of cores
};

// The canonical strategies that are cheapest under PCP, and so, on one core, the optimal strategies.
//
// With r points waiting above leaves a..b, and the subtree a..h multiplied down,
//   C(a, b, r) = min over h of  C(a, h, r+1) + C(h+1, b, r) + mul(h+1..b) + batches of isogeny h (r+1).
// Without lanes a further K points cost every split the same, so r counts modulo the cores. With one degree
// only b - a matters.
class PerCurveTable {
public:
    // Throws std::invalid_argument if the table would pass the limit.
    explicit PerCurveTable(const Problem& problem, const Deadline* deadline = nullptr,
                           std::vector<BaseCase> base_cases = {});
    static bool fits(const Problem& problem);
    // How many values r takes.
    static int depth_of(const Problem& problem);

    // One of the cheapest strategies; `random` breaks ties. `head`, if given, is the last leaf of the first
    // subtree, whatever that costs.
    Starts sample(Random& random, std::optional<int> head = {}) const;

private:
    void fill(int first, std::vector<double>& row, DeadlineWatch& watch);
    void choose(Starts& starts, int first, int last, int waiting, Random& random) const;
    std::size_t column(int last, int waiting) const;
    double split_cost(int first, int middle, int last, int waiting) const;
    double base_cost(const BaseCase& base, int leaves, int waiting) const;
    int above(int waiting) const { return (waiting + 1) % depth_; }
    double wrap_cost(int first, int waiting) const { return above(waiting) == 0 ? full_steps_[first] : 0; }

    int leaves_;
    bool uniform_;
    int depth_;
    std::vector<BaseCase> base_cases_;
    std::vector<double> muls_;        // muls_[b]: multiplying by degrees 1..b
    std::vector<double> full_steps_;  // full_steps_[a]: `depth_` further points through isogenies 0..a-1
    std::vector<double> toll_;        // [r][h]: the terms of the recurrence that depend on h alone
    std::vector<double> table_;       // C(a, b, r) at column(b, r) + a
};

}  // namespace isoforge::strategy
