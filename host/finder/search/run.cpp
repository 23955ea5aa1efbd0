#include "host/finder/search/run.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>
#include <iterator>
#include <mutex>

#include "host/finder/search/pace.hpp"

namespace isoforge::search {

bool run_search(Frontier& frontier, const Searchers& searchers, StopFlag& stop, const PieceDone& on_done) {
    std::mutex mutex;
    std::exception_ptr failure;
    bool dropped = false;

    const auto work = [&](Searcher& searcher) {
        Pace pace(searcher.expected_rate(frontier.space()));
        std::unique_lock lock(mutex);
        while (const auto piece =
                   frontier.take(pace.appetite().size(frontier.candidates_left(), searchers.size()))) {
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
    if (total < pace.rate() * Pace::shortest_seconds) return total / pace.rate();

    // A region is drawn in proportion to its size, so the mean cost of a candidate is unbiased.
    std::mt19937_64 random(1);
    double seconds_a_candidate = 0;
    for (int sample = -1; sample < samples; ++sample) {
        const Region region = estimator.sample(2 * Pace::shortest_seconds * pace.rate(), random);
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
