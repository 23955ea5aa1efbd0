#pragma once

#include <functional>

#include "host/finder/search/frontier.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::search {

// Called as each piece ends, by one thread at a time.
using PieceDone = std::function<void(const Piece& piece, std::vector<Exponents> hits)>;

// Searches the frontier with a thread for each searcher, and returns whether it finished. Once `stop` is
// raised, the pieces under way are dropped. An exception raises it too, and is thrown again here.
bool run_search(Frontier& frontier, const Searchers& searchers, StopFlag& stop, const PieceDone& on_done);

// Every hit of a space, in order.
std::vector<Exponents> find_hits(const Space& space, const Searchers& searchers);

// Predicts a search's time by running random pieces of it on the first searcher, for a fraction of a second.
double predict_seconds(const Estimator& estimator, const Searchers& searchers);

}  // namespace isoforge::search
