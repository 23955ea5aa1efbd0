#include "host/library/strategy/builder.hpp"

#include <algorithm>

namespace isoforge::strategy {

PlanBuilder::PlanBuilder(const Problem& problem, int ladder_row, const Deadline* deadline)
    : problem_(problem),
      schedule_{ladder_row, {}},
      timeline_(problem, ladder_row),
      watch_(deadline),
      home_(problem.leaves() + problem.pushed) {
    home_[0] = ladder_row > 0 ? problem.cores - 1 : 0;
}

int& PlanBuilder::home(const Operation& operation, int rows_up) {
    return home_[(operation.kind == Kind::push ? problem_.leaves() : 0) + operation.row - rows_up];
}

void PlanBuilder::place(TimeStep& step) {
    const auto is_mul = [](const Operation& operation) { return operation.kind == Kind::mul; };
    const int muls = static_cast<int>(std::count_if(step.begin(), step.end(), is_mul));
    const int evaluations = static_cast<int>(step.size()) - muls;
    const bool waits = ladder_running() && (evaluations > (free_cores() - muls) * problem_.width() ||
                                            std::any_of(step.begin(), step.end(), reads_root));
    const int cores = waits ? problem_.cores : free_cores();
    const int width = evaluations == 0 ? 1 : 1 + (evaluations - 1) / (cores - muls);

    // A multiplication takes a whole core, so they go first. In each pass, those that can stay choose first.
    constexpr int unplaced = -1;
    room_.assign(cores, width);
    for (const bool multiplying : {true, false}) {
        const int size = multiplying ? width : 1;
        for (Operation& operation : step) {
            if (is_mul(operation) == multiplying) {
                const int core = home(operation, multiplying ? 1 : 0);
                operation.core = core < cores && room_[core] >= size ? core : unplaced;
                if (operation.core == core) {
                    room_[core] -= size;
                }
            }
        }
        int core = 0;
        for (Operation& operation : step) {
            if (is_mul(operation) == multiplying && operation.core == unplaced) {
                while (room_[core] < size) {
                    ++core;
                }
                operation.core = core;
                room_[core] -= size;
            }
        }
    }
}

void PlanBuilder::add(TimeStep step) {
    watch_.count_turn();
    place(step);
    for (const Operation& operation : step) {
        home(operation) = operation.core;
    }
    sort_by_core(step);
    timeline_.run(step);
    schedule_.steps.push_back(std::move(step));
}

Plan PlanBuilder::finish() && { return {problem_, std::move(schedule_), timeline_.now()}; }

}  // namespace isoforge::strategy
