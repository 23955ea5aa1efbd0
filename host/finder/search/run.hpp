#pragma once

#include <functional>

#include "host/finder/search/frontier.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::search {

// Searches a space with a thread for each searcher, and returns whether it finished before `stop` was raised.
// `on_hit` is called on the caller's thread, in no fixed order.
bool run_search(const Space& space, const Searchers& searchers, const StopFlag& stop,
                const std::function<void(Exponents hit)>& on_hit);

// Every hit of a space, in order.
std::vector<Exponents> find_hits(const Space& space, const Searchers& searchers);

// Predicts a search's time by running random pieces of it on the first searcher, for a fraction of a second.
// Once `stop` is raised, the answer means nothing.
double predict_seconds(const Estimator& estimator, const Searchers& searchers, const StopFlag& stop = false);

}  // namespace isoforge::search
