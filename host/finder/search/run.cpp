#include "host/finder/search/run.hpp"

#include <algorithm>

#include "host/finder/driver/driver.hpp"
#include "host/finder/search/work_list.hpp"

namespace isoforge::search {

bool run_search(const Space& space, const Searchers& searchers, const StopFlag& stop,
                const std::function<void(Exponents)>& on_hit) {
    const Estimator estimator(space);
    SearchWorkList work(estimator, {}, [&](const driver::SpanHits& fresh) {
        for (const std::string_view position : fresh.hits) on_hit(exponents_at(position));
    });
    driver::drive(work, workers_for(space, searchers), stop);
    return work.is_complete();
}

std::vector<Exponents> find_hits(const Space& space, const Searchers& searchers) {
    std::vector<Exponents> all;
    run_search(space, searchers, false, [&](Exponents hit) { all.push_back(std::move(hit)); });
    std::ranges::sort(all);
    return all;
}

double predict_seconds(const Estimator& estimator, const Searchers& searchers, const StopFlag& stop) {
    using driver::Pace;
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
        const auto start = std::chrono::steady_clock::now();
        searcher.search({estimator.space(), region}, stop);
        const double seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        pace.record(candidates, seconds);
        if (sample >= 0)
            seconds_a_candidate += seconds / candidates / samples;  // the first only sets the pace
    }
    return total * seconds_a_candidate / searchers.size();
}

}  // namespace isoforge::search
