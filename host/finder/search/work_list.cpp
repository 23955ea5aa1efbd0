#include "host/finder/search/work_list.hpp"

#include <algorithm>

namespace isoforge::search {
namespace {

std::optional<driver::WorkResult> search_region(Searcher& searcher, const Space& space,
                                                const driver::Assignment& assignment, const StopFlag& stop) {
    const Region region = region_of(assignment);
    auto hits = searcher.search({space, region}, stop);
    if (!hits) return std::nullopt;
    std::ranges::sort(*hits, [](const Exponents& a, const Exponents& b) {
        return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
    });
    driver::WorkResult result{{span_of(space, region), {}}};
    for (const Exponents& hit : *hits) result.found.hits.push_back(position_of(hit));
    return result;
}

}  // namespace

Region region_of(const driver::Assignment& assignment) {
    driver::ByteReader in(assignment.what);
    return Region::read(in);
}

driver::Workers workers_for(const Space& space, const Searchers& searchers) {
    driver::Workers workers;
    for (const auto& searcher : searchers) {
        workers.push_back(
            {searcher->expected_rate(space), [&](const driver::Assignment& assignment, const StopFlag& stop) {
                 return search_region(*searcher, space, assignment, stop);
             }});
    }
    return workers;
}

std::optional<driver::Assignment> SearchWorkList::take(driver::SizeRange wanted, std::size_t workers) {
    if (!frontier_) frontier_.emplace(estimator_, regions_over(estimator_.space(), done().gaps(spans_)));
    const auto piece = frontier_->take(wanted.choose(frontier_->candidates_left(), workers));
    if (!piece) return std::nullopt;
    driver::ByteWriter out;
    piece->region.write(out);
    return driver::Assignment{std::move(out.bytes), piece->candidates};
}

void SearchWorkList::accept(const driver::SpanHits& fresh) {
    hit_count_ += fresh.hits.size();
    if (on_hits_) on_hits_(fresh);
}

}  // namespace isoforge::search
