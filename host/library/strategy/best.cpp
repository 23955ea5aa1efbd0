#include <algorithm>
#include <cmath>
#include <memory>

#include "host/library/parallel/loops.hpp"
#include "host/library/strategy/annealer.hpp"
#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/per_curve.hpp"
#include "host/library/strategy/seed.hpp"

namespace isoforge::strategy {
namespace {

constexpr std::uint64_t default_moves = 400'000;
// Each round keeps the better half of the annealers. In 8 s, 4 of them ended about 0.1% below 1 or 8.
constexpr int first_annealers = 4;
constexpr int rounds = 3;
constexpr int long_chain = 500;

// The plans that the result must not be dearer than.
Plan best_classical(const Problem& problem, const Budget& budget, const Deadline* deadline) {
    // For a long chain of one degree, a sample comes far sooner than the quick plan, and may have to do.
    Plan first = no_plan(problem);
    if (deadline != nullptr && problem.leaves() > long_chain && problem.uniform()) {
        first = plan_pcs(problem, budget.part(1));
    }
    Plan best = no_plan(problem);
    in_time([&] {
        best = plan_quick(problem, deadline);
        if (!PerCurveTable::fits(problem)) return;
        keep_cheaper(best, plan_pcs(problem, budget.part(0)));
        keep_cheaper(best, plan_pcp(problem, deadline));
    });
    keep_cheaper(best, std::move(first));
    if (std::isinf(best.cost)) throw Deadline::Overdue();
    return best;
}

class SuccessiveHalving {
public:
    SuccessiveHalving(const Budget& budget, const Effort& effort, double goal)
        : budget_(budget), random_(effort.seed), threads_(std::max(effort.threads, 1)), goal_(goal) {}

    void seed(const Problem& problem, Order order, const Deadline* deadline) {
        constexpr double share = 0.12;
        constexpr double enough_designs = 800;
        const double seconds_before = budget_.seconds_left();
        const Design preset = preset_design(problem, deadline);
        annealers_.resize(annealers_for(first_annealers));
        // A design takes leaves^3 / 6 additions: at 200 leaves, the time of 100 moves.
        const double affordable = timed() ? budget_.seconds_left() / waves() /
                                                std::max(seconds_before - budget_.seconds_left(), 1e-9)
                                          : static_cast<double>(budget_.iterations()) / first_annealers /
                                                (20 + std::pow(problem.leaves(), 3) / 1e5);
        const auto designs = static_cast<std::uint64_t>(std::clamp(share * affordable, 1.0, enough_designs));
        for_each_annealer(designs, share, [&](std::unique_ptr<Annealer>& annealer, const Effort& effort) {
            annealer =
                std::make_unique<Annealer>(problem, fitted_design(problem, preset, effort), order, deadline);
        });
    }

    void anneal(int round) {
        const int survivors = first_annealers >> round;
        annealers_.resize(annealers_for(survivors));
        for (int i = survivors; round > 0 && i < std::ssize(annealers_); ++i) {
            annealers_[i] = std::make_unique<Annealer>(*annealers_[i % survivors]);
        }
        const std::uint64_t moves =
            timed() ? 0 : std::max<std::uint64_t>(budget_.iterations() / rounds / survivors, 1);
        for_each_annealer(moves, 1.0 / (rounds - round),
                          [&](std::unique_ptr<Annealer>& annealer, const Effort& effort) {
                              annealer->run(effort, 1.0 * round / rounds, (round + 1.0) / rounds, goal_);
                          });
        // The first of equals wins, which std::sort would leave to the library.
        for (auto place = annealers_.begin(); place != annealers_.end(); ++place) {
            std::iter_swap(place, std::min_element(place, annealers_.end(), [](const auto& a, const auto& b) {
                               return a->best_cost() < b->best_cost();
                           }));
        }
    }

    const Annealer& best() const { return *annealers_.front(); }

private:
    bool timed() const { return budget_.iterations() == 0; }

    // A timed run keeps every thread busy. A counted one must not depend on the threads.
    int annealers_for(int least) const {
        return timed() ? (least + threads_ - 1) / threads_ * threads_ : least;
    }

    int waves() const { return (static_cast<int>(annealers_.size()) + threads_ - 1) / threads_; }

    // In a timed run, the annealers together take `share` of the time left.
    template <class Work>
    void for_each_annealer(std::uint64_t iterations, double share, Work work) {
        const Effort slice = budget_.part(iterations, share / waves());
        std::vector<std::uint64_t> seeds(annealers_.size());
        std::generate(seeds.begin(), seeds.end(), [&] { return random_.next(); });
        core::for_each_index(annealers_.size(), threads_, [&](std::size_t i, unsigned /*thread*/) {
            Effort effort = budget_.part(iterations);
            effort.seconds = timed() ? std::min(effort.seconds, slice.seconds) : effort.seconds;
            effort.seed = seeds[i];
            work(annealers_[i], effort);
        });
    }

    const Budget& budget_;
    Random random_;
    int threads_;
    double goal_;
    std::vector<std::unique_ptr<Annealer>> annealers_;
};

}  // namespace

Plan plan_best(const Problem& problem, const Effort& effort, Order order) {
    const Budget budget(effort, default_moves);
    const double began = effort.clock();
    Plan best = best_classical(problem, budget, effort.deadline);
    // The bound holds for one order only. The margin covers the annealer's single-precision prices.
    const bool fixed_order = order == Order::given || problem.uniform();
    const double goal = fixed_order ? lower_bound(problem, effort.deadline).cost * (1 + 1e-7) : 0;
    if (best.cost <= goal || problem.leaves() < 3 || budget.expired()) return best;
    // A long chain's first design takes about half as long as everything so far.
    if (problem.leaves() > long_chain && budget.seconds_left() < (effort.clock() - began) / 2) return best;
    SuccessiveHalving search(budget, effort, goal);
    in_time([&] {
        search.seed(problem, order, effort.deadline);
        for (int round = 0; round < rounds; ++round) search.anneal(round);
        keep_cheaper(best, search.best().best_plan());
    });
    return best;
}

}  // namespace isoforge::strategy
