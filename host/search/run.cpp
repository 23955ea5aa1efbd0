#include "host/search/run.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <mutex>

namespace isoforge::search {
namespace {

// Laying a piece out takes about a millisecond, and stopping loses at most the pieces under way.
constexpr double longest_piece_seconds = 0.4;
constexpr double shortest_piece_seconds = 0.02;

// A searcher's rate, leaning towards its latest pieces.
class Pace {
public:
    explicit Pace(double expected_rate) : candidates_(expected_rate * seconds_) {}

    double rate() const { return candidates_ / seconds_; }

    // Pieces grow only as fast as the rate is measured. They shrink again towards the end, when a searcher's
    // share of what is left gets small, so that all finish together.
    double piece_size(double share) const {
        return std::clamp(share, rate() * shortest_piece_seconds,
                          rate() * std::min(4 * seconds_, longest_piece_seconds));
    }

    void record(double candidates, double seconds) {
        const double kept = 1 / (1 + seconds / shortest_piece_seconds);
        candidates_ = candidates_ * kept + candidates;
        seconds_ = seconds_ * kept + seconds;  // never below shortest_piece_seconds
    }

private:
    double seconds_ = shortest_piece_seconds;
    double candidates_;
};

}  // namespace

bool run_search(Frontier& frontier, const Searchers& searchers, StopFlag& stop, const PieceDone& on_done) {
    std::mutex mutex;
    std::exception_ptr failure;
    bool dropped = false;
    const double shares = 2.0 * searchers.size() - 1;

    const auto work = [&](Searcher& searcher) {
        Pace pace(searcher.expected_rate(frontier.space()));
        std::unique_lock lock(mutex);
        while (const auto piece = frontier.take(pace.piece_size(frontier.candidates_left() / shares))) {
            lock.unlock();
            const double start = omp_get_wtime();
            auto hits = searcher.search(frontier.space(), piece->region, piece->candidates, stop);
            pace.record(piece->candidates, omp_get_wtime() - start);
            lock.lock();
            dropped |= !hits;
            if (!hits) return;
            on_done(*piece, std::move(*hits));
        }
    };

#pragma omp parallel num_threads(searchers.size())
    try {
        work(*searchers[omp_get_thread_num()]);
    } catch (...) {
        const std::scoped_lock lock(mutex);
        if (!failure) failure = std::current_exception();
        stop = true;
    }
    if (failure) std::rethrow_exception(failure);
    return !dropped;
}

std::vector<Exponents> find_hits(const Space& space, const Searchers& searchers) {
    const Estimator estimator(space);
    Frontier frontier(estimator);
    StopFlag stop = false;
    std::vector<Exponents> all;
    run_search(frontier, searchers, stop, [&](const Piece&, std::vector<Exponents> hits) {
        std::ranges::move(hits, std::back_inserter(all));
    });
    std::ranges::sort(all);
    return all;
}

double predict_seconds(const Estimator& estimator, const Searchers& searchers) {
    constexpr int samples = 6;
    const double total = estimator.candidates();
    Searcher& searcher = *searchers.front();
    Pace pace(searcher.expected_rate(estimator.space()));
    if (total < pace.rate() * shortest_piece_seconds) return total / pace.rate();

    // A region is drawn in proportion to its size, so the mean cost of a candidate is unbiased.
    std::mt19937_64 random(1);
    double seconds_a_candidate = 0;
    for (int sample = -1; sample < samples; ++sample) {
        const Region region = estimator.sample(2 * shortest_piece_seconds * pace.rate(), random);
        const double candidates = std::max(estimator.candidates(region), 1.0);
        const double start = omp_get_wtime();
        searcher.search(estimator.space(), region, candidates, StopFlag(false));
        const double seconds = omp_get_wtime() - start;
        pace.record(candidates, seconds);
        if (sample >= 0)
            seconds_a_candidate += seconds / candidates / samples;  // the first only sets the pace
    }
    return total * seconds_a_candidate / searchers.size();
}

}  // namespace isoforge::search
