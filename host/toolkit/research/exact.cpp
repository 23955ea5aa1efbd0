#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "host/library/strategy/builder.hpp"
#include "host/toolkit/research/research.hpp"
#include "host/toolkit/research/solver.hpp"

namespace isoforge::strategy {
namespace {

// A sum of variables and a constant.
struct Sum {
    std::map<int, double> terms;
    double constant = 0;

    Sum& add(const Sum& other, double factor = 1) {
        for (const auto& [variable, coefficient] : other.terms) {
            terms[variable] += factor * coefficient;
            if (terms[variable] == 0) terms.erase(variable);
        }
        constant += factor * other.constant;
        return *this;
    }
};

// The steps after column 0, which every schedule runs alike. A variable says that an operation has run by a
// step. Each isogeny takes a step of its own, so an operation of column i runs from step i to step i + slack.
// Unlike the thesis's program it takes unequal costs: a step pays for each price that an operation in it
// reaches.
class Formulation {
public:
    Formulation(const Problem& problem, int steps, double unit)
        : problem_(problem), leaves_(problem.leaves()), steps_(steps), slack_(steps - last_column(problem)) {
        for (int column = 1; column <= leaves_; ++column) {
            for (int row = 0; column + row < leaves_; ++row) {
                declare({Kind::iso, column, row});
                if (row > 0) {
                    declare({Kind::mul, column, row});
                }
            }
            for (int point = 0; point < problem.pushed; ++point) {
                declare({Kind::push, column, point});
            }
        }
        for (const Candidate& candidate : candidates_) {
            order(candidate);
        }
        for (int step = 1; step <= steps; ++step) {
            charge(step, unit);
        }
    }

    static int last_column(const Problem& problem) { return problem.leaves() - (problem.pushed > 0 ? 0 : 1); }

    const BinaryProgram& program() const { return program_; }

    Plan plan(const std::vector<bool>& values) const {
        std::vector<TimeStep> steps(steps_ + 1);
        for (const Candidate& candidate : candidates_) {
            const auto first = values.begin() + candidate.variables;
            if (const auto delay = std::find(first, first + slack_ + 1, true) - first; delay <= slack_) {
                steps[candidate.operation.column + delay].push_back(candidate.operation);
            }
        }
        PlanBuilder builder(problem_);
        for (int row = 1; row < leaves_; ++row) {
            builder.add({{Kind::mul, 0, row}});
        }
        for (TimeStep& step : without_idle_work(std::move(steps))) {
            builder.add(std::move(step));
        }
        return std::move(builder).finish();
    }

private:
    struct Candidate {
        Operation operation;
        int variables;  // the first of slack + 1
    };
    using Point = std::pair<int, int>;  // pushed points take the rows after the triangle's

    Point point_of(const Operation& operation) const {
        return {operation.column, operation.row + (operation.kind == Kind::push ? leaves_ : 0)};
    }

    Point operand_of(const Operation& operation) const {
        const auto [column, row] = point_of(operation);
        return operation.kind == Kind::mul ? Point{column, row - 1} : Point{column - 1, row};
    }

    bool is_goal(Point point) const {
        return point.first == leaves_ || point.first + point.second == leaves_ - 1;
    }

    void declare(const Operation& operation) {
        makers_.emplace(point_of(operation), candidates_.size());
        candidates_.push_back({operation, static_cast<int>(program_.costs.size())});
        program_.costs.resize(program_.costs.size() + slack_ + 1);
    }

    Sum paid_variable(double cost) {
        program_.costs.push_back(cost);
        return {{{static_cast<int>(program_.costs.size()) - 1, 1}}};
    }

    Sum done(const Candidate& candidate, int step) const {
        const int delay = std::min(step - candidate.operation.column, slack_);
        return delay < 0 ? Sum{} : Sum{{{candidate.variables + delay, 1}}};
    }

    Sum known(Point point, int step) const {
        Sum sum{{}, point.first == 0 ? 1.0 : 0.0};
        for (auto [maker, end] = makers_.equal_range(point); maker != end; ++maker) {
            sum.add(done(candidates_[maker->second], step));
        }
        return sum;
    }

    void at_most(Sum lower, const Sum& upper) {
        BinaryProgram::Constraint constraint{{}, -lower.add(upper, -1).constant};
        for (const auto& [variable, coefficient] : lower.terms) {
            constraint.terms.push_back({variable, coefficient});
        }
        if (!constraint.terms.empty()) {
            program_.constraints.push_back(std::move(constraint));
        }
    }

    void order(const Candidate& candidate) {
        const Point point = point_of(candidate.operation);
        const int column = point.first;
        for (int step = column; step <= column + slack_; ++step) {
            if (step > column) {
                at_most(done(candidate, step - 1), done(candidate, step));
            }
            at_most(done(candidate, step), known(operand_of(candidate.operation), step - 1));
            if (candidate.operation.kind != Kind::mul) {
                at_most(known(point, step), known({column - 1, leaves_ - column}, step - 1));
            }
        }
        if (candidate.operation.kind == Kind::mul) {
            at_most(known(point, steps_), {{}, 1});
        } else if (is_goal(point)) {
            at_most({{}, 1}, known(point, steps_));
        }
    }

    void charge(int step, double unit) {
        std::map<double, Sum, std::greater<>> running;  // by price
        for (const Candidate& candidate : candidates_) {
            running[price(problem_, candidate.operation)]
                .add(done(candidate, step))
                .add(done(candidate, step - 1), -1);
        }
        Sum count;
        Sum busy;
        for (auto level = running.begin(); level != running.end(); ++level) {
            const auto next = std::next(level);
            busy = paid_variable((level->first - (next == running.end() ? 0 : next->first)) / unit);
            at_most(count.add(level->second), Sum{}.add(busy, problem_.cores));
        }
        // No step is empty before the end.
        at_most({{}, 1}, known(point_of(candidates_.back().operation), step - 1).add(busy));
        if (problem_.sync > 0) {
            at_most(count, Sum{{}, 1}.add(paid_variable(problem_.sync / unit), problem_.cores - 1));
        }
    }

    // The solver may fill spare cores with operations that lead nowhere.
    std::vector<TimeStep> without_idle_work(std::vector<TimeStep> steps) const {
        std::set<Point> needed;
        std::vector<TimeStep> kept;
        for (; !steps.empty(); steps.pop_back()) {
            TimeStep useful;
            for (const Operation& operation : steps.back()) {
                if (is_goal(point_of(operation)) || needed.contains(point_of(operation))) {
                    useful.push_back(operation);
                    needed.insert(operand_of(operation));
                }
            }
            if (!useful.empty()) {
                kept.insert(kept.begin(), std::move(useful));
            }
        }
        return kept;
    }

    const Problem& problem_;
    int leaves_;
    int steps_;
    int slack_;
    std::vector<Candidate> candidates_;
    std::multimap<Point, std::size_t> makers_;
    BinaryProgram program_;
};

}  // namespace

BoundedPlan improve_exactly(Plan incumbent, const Effort& effort) {
    const Problem problem = incumbent.problem;
    const int leaves = problem.leaves();
    double first_column = 0;
    double cheapest = max_cost;
    double dearest = problem.sync;
    for (int i = 0; i < leaves; ++i) {
        first_column += i > 0 ? problem.chain[i].mul : 0;
        cheapest = std::min({cheapest, problem.chain[i].mul, problem.chain[i].iso});
        dearest = std::max({dearest, problem.chain[i].mul, problem.chain[i].iso});
    }
    // In units of the dearest operation. The margin is above the solver's tolerances.
    constexpr double margin = 1e-4;
    const double cutoff = (incumbent.cost - first_column) / dearest - margin;
    const double points = leaves * ((leaves - 1) / 2.0 + problem.pushed);
    const int steps = static_cast<int>(std::min(cutoff * dearest / cheapest, points));
    if (steps < Formulation::last_column(problem) || points == 0) {
        return {incumbent, incumbent.cost};
    }
    const Formulation formulation(problem, steps, dearest);
    const Solution solution = solve(formulation.program(), cutoff, effort);
    if (!solution.values.empty()) {
        keep_cheaper(incumbent, formulation.plan(solution.values));
    }
    const double bound = first_column + solution.bound * dearest;
    return {incumbent, bound >= incumbent.cost - 2 * margin * dearest ? incumbent.cost : bound};
}

}  // namespace isoforge::strategy
