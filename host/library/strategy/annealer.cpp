#include "host/library/strategy/annealer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isoforge::strategy {
namespace {

// Chosen on five of the thesis's cells at 400,000 moves. Twice the weights or the temperatures cost about
// 0.4%. The energy is the time plus a share of the work, which gives the plateaus a slope. Divided by the
// cores:
constexpr double first_work_weight = 0.1;
constexpr double last_work_weight = 0.06;
constexpr double lag_weight = 0.9;  // what work that is still to do will add to the time
// In units of the dearer operation:
constexpr double first_temperature = 0.15;
constexpr double last_temperature = 0.035;
constexpr double hopeless_excess = 1;

bool same_state(const Front& a, const Front& b) {
    return a.ladder_left == b.ladder_left && std::equal(a.strands.begin(), a.strands.end(), b.strands.begin(),
                                                        [](const Strand& x, const Strand& y) {
                                                            return x.column == y.column && x.top == y.top;
                                                        });
}

}  // namespace

Annealer::Annealer(const Problem& problem, const Design& design, Order order, const Deadline* deadline)
    : scheduler_(problem, design, deadline),
      reorders_(order == Order::free && !problem.uniform()),
      fronts_(problem.leaves() + 2),
      stages_(problem.leaves() + 1),
      trial_fronts_(fronts_),
      trial_stages_(stages_),
      best_time_(infinity),
      best_design_(design) {
    replay(0, nullptr, infinity);
}

void Annealer::run(const Effort& effort, double from, double to, double goal) {
    constexpr std::uint64_t batch = 64;  // moves between looks at the clock
    const Budget budget(effort, batch);
    // A batch of moves on a problem of so many points can outlast a deadline.
    const Problem& problem = scheduler_.problem();
    const bool is_large = problem.leaves() * (1 + problem.pushed) > 1000;
    Random random(effort.seed);
    for (std::uint64_t done = 0; budget.allows(done) && best_cost() > goal; done += batch) {
        const double progress = std::lerp(from, to, budget.progress(done));
        const double temperature =
            first_temperature * std::pow(last_temperature / first_temperature, progress);
        work_weight_ = std::lerp(first_work_weight, last_work_weight, progress) / scheduler_.problem().cores;
        // Drawing the allowed rise first lets a replay give up early.
        const auto allowance = [&] { return -temperature * std::log(random.unit()); };
        for (std::uint64_t i = 0; i < batch && !(is_large && budget.expired()); ++i) {
            try_move(random, allowance());
        }
        if (reorders_) {
            try_reordering(random, allowance());
        }
    }
}

void Annealer::try_move(Random& random, double allowance) {
    move_.make(scheduler_.design(), random);
    if (!move_.empty() && !replay(move_.first_stage(), &move_, allowance)) {
        move_.undo();
    }
}

void Annealer::try_reordering(Random& random, double allowance) {
    const std::vector<LinkCost>& chain = scheduler_.problem().chain;
    const int pairs = static_cast<int>(chain.size()) - 1;
    int link = random.below(pairs);
    while (chain[link] == chain[link + 1]) {
        link = (link + 1) % pairs;
    }
    scheduler_.swap_links(link);
    if (!replay(0, nullptr, allowance)) {
        scheduler_.swap_links(link);
    }
}

// Schedules from `first_stage` on, and keeps the result if the energy rises by no more than `allowance`. Once
// the move is in the past, it stops where the old schedule is met again, or where the new one looks lost.
bool Annealer::replay(int first_stage, Move* move, double allowance) {
    const Problem& problem = scheduler_.problem();
    const double lag_price = lag_weight / problem.cores;
    double excess = -allowance;
    int stage = first_stage;
    for (;; ++stage) {
        Front& front = trial_fronts_[stage + 1];
        if (stage == first_stage) {
            scheduler_.refresh(front = fronts_[stage]);
        } else {
            front = trial_fronts_[stage];
        }
        const Spent& spent = trial_stages_[stage] = scheduler_.advance(front);
        excess += (spent.time - stages_[stage].time) + work_weight_ * (spent.work - stages_[stage].work);
        if (stage == problem.leaves()) {
            break;
        }
        if (move != nullptr && move->is_behind(front)) {
            const std::optional<double> lag = scheduler_.lag(front, fronts_[stage + 1]);
            if (lag && same_state(front, fronts_[stage + 1])) {
                break;
            }
            if (lag ? excess + lag_price * *lag > 0 : excess > hopeless_excess) {
                return false;
            }
        }
    }
    if (excess > 0) {
        return false;
    }
    commit(first_stage, stage);
    return true;
}

void Annealer::commit(int first_stage, int last_stage) {
    for (int stage = first_stage; stage <= last_stage; ++stage) {
        time_ += trial_stages_[stage].time - stages_[stage].time;
        stages_[stage] = trial_stages_[stage];
        std::swap(fronts_[stage + 1], trial_fronts_[stage + 1]);
    }
    if (time_ < best_time_ * (1 - 1e-9)) {
        best_time_ = time_;
        best_design_ = scheduler_.design();
        best_chain_ = scheduler_.problem().chain;
    }
}

Plan Annealer::best_plan() const {
    Problem problem = scheduler_.problem();
    problem.chain = best_chain_;
    return StrandScheduler(std::move(problem), best_design_, scheduler_.deadline()).plan();
}

}  // namespace isoforge::strategy
