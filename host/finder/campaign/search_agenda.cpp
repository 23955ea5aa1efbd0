#include "host/finder/campaign/search_agenda.hpp"

#include <algorithm>

#include "host/finder/campaign/positions.hpp"

namespace isoforge::campaign {
namespace {

std::optional<Result> search_task(search::Searcher& searcher, const search::Space& space, const Task& task,
                                  const StopFlag& stop) {
    const search::Region region = region_of(space, task);
    const auto hits = searcher.search(space, region, task.size, stop);
    if (!hits) return std::nullopt;
    Result result{span_of(space, region), std::vector<Position>(hits->size())};
    std::ranges::transform(*hits, result.hits.begin(), position_of);
    std::ranges::sort(result.hits);
    return result;
}

}  // namespace

search::Region region_of(const search::Space& space, const Task& task) {
    search::Region region{std::vector<search::ExponentRange>(space.primes.size())};
    ByteReader in(task.what);
    for (search::ExponentRange& range : region.ranges) {
        range.first = in.number();
        range.last = in.number();
    }
    return region;
}

Workers search_workers(const search::Space& space, const search::Searchers& searchers) {
    Workers workers;
    for (const auto& searcher : searchers) {
        workers.push_back({searcher->expected_rate(space), [&](const Task& task, const StopFlag& stop) {
                               return search_task(*searcher, space, task, stop);
                           }});
    }
    return workers;
}

SearchAgenda::SearchAgenda(const search::Estimator& estimator, Shard shard, std::vector<Result> earlier)
    : spans_(spans_of(estimator, shard)) {
    for (Result& result : earlier) finish(std::move(result));
    frontier_.emplace(estimator, regions_over(estimator.space(), done().gaps(spans_)));
    done_before_ = candidates_in(estimator, done().spans());
    left_before_ = frontier_->candidates_left();
}

std::optional<Task> SearchAgenda::take(Appetite appetite, std::size_t workers) {
    const auto piece = frontier_->take(appetite.size(frontier_->candidates_left(), workers));
    if (!piece) return std::nullopt;
    ByteWriter out;
    for (const auto [first, last] : piece->region.ranges) out.number(first).number(last);
    return Task{std::move(out.bytes), piece->candidates};
}

std::vector<search::Exponents> SearchAgenda::take_sorted_hits() {
    std::ranges::sort(hits_);
    return std::move(hits_);
}

void SearchAgenda::accept(const Result& fresh) {
    for (const Position& hit : fresh.hits) hits_.push_back(exponents_at(hit));
}

}  // namespace isoforge::campaign
