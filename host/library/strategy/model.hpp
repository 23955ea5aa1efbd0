// The one model of problem, schedule and cost that every planner shares (docs/strategies.md).
//
// A chain of e isogenies is planned on a triangle of points. Column i holds points of the i-th curve, and
// row j those multiplied by the last j degrees. (0, 0) generates the whole kernel, and leaf i, the vertex
// (i, e-1-i), generates the kernel of isogeny i.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace isoforge::strategy {

inline constexpr int max_leaves = 4096;
inline constexpr int max_cores = 1024;
inline constexpr int max_pushed = 1024;
inline constexpr int max_lanes = 16;
// This range keeps every sum and ratio of costs finite.
inline constexpr double min_cost = 1e-100;
inline constexpr double max_cost = 1e100;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

// One isogeny of the chain. Costs are in any one unit.
struct LinkCost {
    double mul = 1;            // multiplying a point by the degree
    double iso = 1;            // evaluating the isogeny at a point
    std::uint32_t degree = 0;  // a label for the executor; 0 where it is not stated

    bool operator==(const LinkCost&) const = default;
};

struct Problem {
    std::vector<LinkCost> chain;
    int cores = 1;
    int pushed = 0;     // extra points that pass through every isogeny
    double sync = 0;    // added to each step that keeps more than one core busy
    double ladder = 0;  // computing (0, 0) from a fixed basis; 0 if that point is given
    // lanes[n-1] is what n evaluations at once cost one core, as a multiple of a link's `iso`.
    std::vector<double> lanes{1.0};

    int leaves() const { return static_cast<int>(chain.size()); }
    int width() const { return static_cast<int>(lanes.size()); }
    bool uniform() const;
    // The model of the literature: one degree, and none of the extensions.
    bool basic() const;
    // The ladder for (0, row) is shorter than the whole one by the degrees that it leaves out.
    double ladder_cost(int row) const;
};

// Both throw std::invalid_argument, naming the value that is out of range.
Problem basic_problem(int leaves, double mul, double iso, int cores);
void check(const Problem& problem);

enum class Kind : std::uint8_t {
    mul,   // (column, row) from (column, row-1)
    iso,   // (column, row) from (column-1, row) and leaf column-1
    push,  // extra point number `row`, onto curve `column`, with leaf column-1
};

struct Operation {
    Kind kind = Kind::mul;
    int column = 0;
    int row = 0;
    int core = 0;

    bool operator==(const Operation&) const = default;
};

const char* name(Kind kind);

// The link whose degree an operation multiplies by, or whose isogeny it evaluates.
inline const LinkCost& link_of(const Problem& problem, const Operation& operation) {
    return problem
        .chain[operation.kind == Kind::mul ? problem.leaves() - operation.row : operation.column - 1];
}

inline double price(const Problem& problem, const Operation& operation) {
    const LinkCost& link = link_of(problem, operation);
    return operation.kind == Kind::mul ? link.mul : link.iso;
}

// Independent operations, in order of core. A core takes one multiplication, or an evaluation a lane.
using TimeStep = std::vector<Operation>;
void sort_by_core(TimeStep& step);

struct Schedule {
    // If not 0, the first core starts with the short ladder for (0, ladder_row), and steps begin as that
    // ends. The last core meanwhile runs the ladder for (0, 0); a step that needs either waits for it.
    int ladder_row = 0;
    std::vector<TimeStep> steps;

    bool operator==(const Schedule&) const = default;
};

// Throws std::invalid_argument, naming the first illegal step.
void validate(const Problem& problem, const Schedule& schedule);

// Calls visit(operations) with each busy core's share of a step.
template <class Visit>
void for_each_core(const TimeStep& step, Visit visit) {
    for (std::size_t begin = 0, end = 0; begin < step.size(); begin = end) {
        while (end < step.size() && step[end].core == step[begin].core) {
            ++end;
        }
        visit(std::span(step).subspan(begin, end - begin));
    }
}

// The time of one core's share. Only evaluations of equal degree run side by side in the lanes.
double core_time(const Problem& problem, std::span<const Operation> share);

// The time as steps go by. A step lasts as long as its busiest core.
class Timeline {
public:
    Timeline(const Problem& problem, int ladder_row);

    // Runs a step and returns the time at which it began.
    double run(const TimeStep& step);
    double now() const { return now_; }
    bool ladder_running() const { return now_ < problem_->ladder; }

private:
    const Problem* problem_;
    double now_;
};

inline bool reads_root(const Operation& operation) {
    return operation.kind != Kind::push && operation.column + operation.row == 1;
}

// The cost of a valid schedule.
double cost(const Problem& problem, const Schedule& schedule);

// What a planner returns. The problem comes along because a planner may reorder its chain.
struct Plan {
    Problem problem;
    Schedule schedule;
    double cost = 0;
};

// Dearer than any plan.
inline Plan no_plan(const Problem& problem) { return {problem, {}, infinity}; }

inline void keep_cheaper(Plan& best, Plan&& candidate) {
    if (candidate.cost < best.cost) {
        best = std::move(candidate);
    }
}

}  // namespace isoforge::strategy
