// The exhaustive search, as the driver sees it.
#pragma once

#include "host/finder/driver/work_list.hpp"
#include "host/finder/search/frontier.hpp"
#include "host/finder/search/positions.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::search {

Region region_of(const driver::Assignment& assignment);

// The workers refer to the space and the searchers.
driver::Workers workers_for(const Space& space, const Searchers& searchers);

// Hands out the regions of a shard that earlier results have left. It counts the hits, and keeps none.
class SearchWorkList : public driver::WorkList {
public:
    // `on_hits` hears of each hit once, in no fixed order.
    SearchWorkList(const Estimator& estimator, Shard shard, driver::SpanVisitor on_hits = {})
        : estimator_(estimator), spans_(spans_of(estimator, shard)), on_hits_(std::move(on_hits)) {}

    std::optional<driver::Assignment> take(driver::SizeRange wanted, std::size_t workers) override;

    bool is_complete() const { return done().gaps(spans_).empty(); }
    std::size_t hit_count() const { return hit_count_; }

    // Estimates, which take a walk of the tree.
    double candidates_done() const { return candidates_in(estimator_, done().spans()); }
    double candidates_left() const { return candidates_in(estimator_, done().gaps(spans_)); }

private:
    void accept(const driver::SpanHits& fresh) override;

    const Estimator& estimator_;
    std::vector<driver::Span> spans_;
    driver::SpanVisitor on_hits_;
    std::optional<Frontier> frontier_;  // laid out for the first taker
    std::size_t hit_count_ = 0;
};

}  // namespace isoforge::search
