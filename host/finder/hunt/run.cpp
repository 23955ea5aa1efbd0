#include "host/finder/hunt/run.hpp"

#include <omp.h>

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

#include "host/finder/hunt/reporter.hpp"

namespace isoforge::hunt {
namespace {

constexpr double batch_seconds = 0.1;

struct Batch {
    std::uint64_t rounds;
    std::vector<Finding> findings;
};

class Hunt {
public:
    Hunt(const Goal& goal, const Hunters& hunters, Limits limits, const std::atomic<bool>& stop,
         const Listener& listener)
        : goal_(goal), hunters_(hunters), limits_(limits), stop_(stop), listener_(listener) {}

    Outcome run() {
#pragma omp parallel num_threads(hunters_.size())
        try {
            work(*hunters_[omp_get_thread_num()]);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            failure_ = std::current_exception();
            ending_ = Ending::stopped;
            turn_.notify_all();
        }
        if (failure_) std::rethrow_exception(failure_);
        return {tally(), *ending_};
    }

private:
    void work(Hunter& hunter) {
        std::unique_lock lock(mutex_);
        for (std::uint64_t rounds = 1; !is_over() && next_round_ < reporter_.last_round();) {
            rounds = std::min(rounds, reporter_.last_round() - next_round_);
            const std::uint64_t first = std::exchange(next_round_, next_round_ + rounds);
            lock.unlock();
            const double start = omp_get_wtime();
            // A batch that is cut short is never reported, since the hunt is over by then.
            Batch batch{rounds, sift(goal_, hunter.run(first, rounds), [&] { return is_cut_short(); })};
            rounds = std::clamp<double>(rounds * batch_seconds / (omp_get_wtime() - start), 1, 4 * rounds);
            lock.lock();

            // A finished batch waits for those before it, but its thread goes on, unless many are waiting.
            waiting_.emplace(first, std::move(batch));
            report_in_order();
            turn_.notify_all();
            turn_.wait(lock, [&] { return waiting_.size() <= 2 * hunters_.size() || ending_; });
        }
        turn_.notify_all();
    }

    void report_in_order() {
        while (waiting_.contains(reporter_.rounds()) && !is_over()) {
            const Batch batch = std::move(waiting_.extract(reporter_.rounds()).mapped());
            reporter_.report(batch.findings, reporter_.rounds() + batch.rounds);
            listener_.on_progress(tally());
        }
    }

    Tally tally() const { return reporter_.tally(omp_get_wtime() - start_); }

    bool is_cut_short() const { return stop_ || omp_get_wtime() - start_ >= limits_.seconds; }

    bool is_over() {
        if (!ending_) ending_ = reporter_.ending();
        if (!ending_ && is_cut_short()) ending_ = stop_ ? Ending::stopped : Ending::out_of_time;
        return ending_.has_value();
    }

    const Goal& goal_;
    const Hunters& hunters_;
    const Limits limits_;
    const std::atomic<bool>& stop_;
    const Listener& listener_;
    Reporter reporter_{goal_, hunters_.front()->tries_a_round(), limits_.hits, listener_.on_hit};
    const double start_ = omp_get_wtime();

    std::mutex mutex_;
    std::condition_variable turn_;
    std::uint64_t next_round_ = 0;
    std::map<std::uint64_t, Batch> waiting_;  // by first round
    std::optional<Ending> ending_;
    std::exception_ptr failure_;
};

}  // namespace

Outcome run_hunt(const Goal& goal, const Hunters& hunters, Limits limits, const std::atomic<bool>& stop,
                 const Listener& listener) {
    return Hunt(goal, hunters, limits, stop, listener).run();
}

}  // namespace isoforge::hunt
