#pragma once

#include <vector>

#include "host/library/strategy/effort.hpp"
#include "host/library/strategy/moves.hpp"
#include "host/library/strategy/planners.hpp"

namespace isoforge::strategy {

// Simulated annealing on a design. It keeps the scheduler's state at every kernel, so that it can replay just
// the stretch that a move disturbs.
class Annealer {
public:
    Annealer(const Problem& problem, const Design& design, Order order, const Deadline* deadline = nullptr);

    // Cools over a part of the way from 0 (hot) to 1, and stops early at the cost `goal`. An iteration is a
    // move.
    void run(const Effort& effort, double from, double to, double goal);

    double best_cost() const { return best_time_ * scheduler_.unit(); }
    Plan best_plan() const;

private:
    void try_move(Random& random, double allowance);
    void try_reordering(Random& random, double allowance);
    bool replay(int first_stage, Move* move, double allowance);
    void commit(int first_stage, int last_stage);

    StrandScheduler scheduler_;
    bool reorders_;
    double work_weight_ = 0;
    Move move_;
    std::vector<Front> fronts_;  // by the number of kernels known
    std::vector<Spent> stages_;  // from each front to the next
    std::vector<Front> trial_fronts_;
    std::vector<Spent> trial_stages_;
    double time_ = 0;
    double best_time_;
    Design best_design_;
    std::vector<LinkCost> best_chain_;
};

}  // namespace isoforge::strategy
