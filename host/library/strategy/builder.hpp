#pragma once

#include "host/library/strategy/model.hpp"

#include "host/library/strategy/effort.hpp"

namespace isoforge::strategy {

// Turns steps into a plan. It chooses the cores, and leaves a point where it is whenever it can, since an
// executor pays for each hand-over.
class PlanBuilder {
public:
    explicit PlanBuilder(const Problem& problem, int ladder_row = 0, const Deadline* deadline = nullptr);

    bool ladder_running() const { return timeline_.ladder_running(); }
    int free_cores() const { return problem_.cores - (ladder_running() ? 1 : 0); }

    // Appends independent operations that fit on the cores. Evaluations are spread over the lanes evenly.
    void add(TimeStep step);
    Plan finish() &&;

private:
    void place(TimeStep& step);
    int& home(const Operation& operation, int rows_up = 0);

    const Problem& problem_;
    Schedule schedule_;
    Timeline timeline_;
    DeadlineWatch watch_;
    std::vector<int> home_;  // by row, then by pushed point: the core that last wrote there
    std::vector<int> room_;  // by core: evaluations that it can still take in this step
};

// Whether a problem lets the first subtree start before the whole ladder has ended.
inline bool overlaps_ladder(const Problem& problem) {
    return problem.ladder > 0 && problem.cores > 1 && problem.leaves() > 1;
}

}  // namespace isoforge::strategy
