#include "host/library/strategy/model.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <tuple>

namespace isoforge::strategy {
namespace {

void check_count(const std::string& what, int value, int least, int most) {
    if (value < least || value > most) {
        throw std::invalid_argument("the number of " + what + " must be from " + std::to_string(least) +
                                    " to " + std::to_string(most) + ", not " + std::to_string(value));
    }
}

// A NaN fails both comparisons.
void check_cost(const std::string& what, double value) {
    if (!(value >= min_cost && value <= max_cost)) {
        throw std::invalid_argument("the cost of " + what + " must be positive and finite (1e-100 to 1e100)");
    }
}

}  // namespace

bool Problem::uniform() const {
    return std::all_of(chain.begin(), chain.end(),
                       [&](const LinkCost& link) { return link == chain.front(); });
}

bool Problem::basic() const {
    return uniform() && pushed == 0 && sync == 0 && ladder == 0 && lanes == std::vector{1.0};
}

double Problem::ladder_cost(int row) const {
    // A ladder's length follows the bits of the order, and so does the cost of a multiplication.
    double kept = 0;
    double all = 0;
    for (int i = 0; i < leaves(); ++i) {
        all += chain[i].mul;
        kept = i < leaves() - row ? all : kept;
    }
    return ladder * (kept / all);
}

Problem basic_problem(int leaves, double mul, double iso, int cores) {
    check_count("leaves", leaves, 1, max_leaves);
    Problem problem{.chain = std::vector(leaves, LinkCost{mul, iso}), .cores = cores};
    check(problem);
    return problem;
}

void check(const Problem& problem) {
    check_count("leaves", problem.leaves(), 1, max_leaves);
    check_count("cores", problem.cores, 1, max_cores);
    check_count("pushed points", problem.pushed, 0, max_pushed);
    check_count("lanes", problem.width(), 1, max_lanes);
    for (const LinkCost& link : problem.chain) {
        check_cost("a multiplication", link.mul);
        check_cost("an evaluation", link.iso);
    }
    if (problem.sync != 0) {
        check_cost("synchronising", problem.sync);
    }
    if (problem.ladder != 0) {
        check_cost("the ladder", problem.ladder);
    }
    for (const double factor : problem.lanes) {
        check_cost("evaluating in lanes", factor);
    }
    if (problem.lanes.front() != 1 || !std::is_sorted(problem.lanes.begin(), problem.lanes.end())) {
        throw std::invalid_argument("lane costs must start at the cost of one evaluation and never fall");
    }
}

const char* name(Kind kind) { return kind == Kind::mul ? "mul" : kind == Kind::iso ? "iso" : "push"; }

void sort_by_core(TimeStep& step) {
    std::sort(step.begin(), step.end(), [](const Operation& a, const Operation& b) {
        return std::tie(a.core, a.column, a.kind, a.row) < std::tie(b.core, b.column, b.kind, b.row);
    });
}

double core_time(const Problem& problem, std::span<const Operation> share) {
    if (share.size() == 1) {
        return price(problem, share.front());
    }
    double time = 0;
    for (auto first = share.begin(); first != share.end(); ++first) {
        const LinkCost& link = link_of(problem, *first);
        const auto alike = [&](const Operation& other) { return link_of(problem, other) == link; };
        if (std::none_of(share.begin(), first, alike)) {
            time += link.iso * problem.lanes[std::count_if(first, share.end(), alike) - 1];
        }
    }
    return time;
}

Timeline::Timeline(const Problem& problem, int ladder_row)
    : problem_(&problem), now_(problem.ladder_cost(ladder_row)) {}

double Timeline::run(const TimeStep& step) {
    const auto needs_ladder = [&](const Operation& operation) {
        return operation.core == problem_->cores - 1 || reads_root(operation);
    };
    if (ladder_running() && std::any_of(step.begin(), step.end(), needs_ladder)) {
        now_ = problem_->ladder;
    }
    double longest = 0;
    for_each_core(step, [&](auto share) { longest = std::max(longest, core_time(*problem_, share)); });
    const double sync = step.front().core == step.back().core ? 0 : problem_->sync;
    return std::exchange(now_, now_ + longest + sync);
}

double cost(const Problem& problem, const Schedule& schedule) {
    Timeline timeline(problem, schedule.ladder_row);
    for (const TimeStep& step : schedule.steps) {
        timeline.run(step);
    }
    return timeline.now();
}

}  // namespace isoforge::strategy
