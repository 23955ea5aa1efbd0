#pragma once

#include "host/finder/campaign/agenda.hpp"
#include "host/finder/campaign/job.hpp"
#include "host/finder/search/frontier.hpp"

namespace isoforge::campaign {

search::Region region_of(const search::Space& space, const Task& task);

// The workers refer to the space and the searchers.
Workers search_workers(const search::Space& space, const search::Searchers& searchers);

class SearchAgenda final : public Agenda {
public:
    SearchAgenda(const search::Estimator& estimator, Shard shard, std::vector<Result> earlier);

    std::optional<Task> take(Appetite appetite, std::size_t workers) override;
    bool is_over() const override { return false; }

    bool is_complete() const { return done().gaps(spans_).empty(); }

    // Estimates: of the whole shard, and of what earlier runs did and left.
    double candidates() const { return done_before_ + left_before_; }
    double done_before() const { return done_before_; }
    double left_before() const { return left_before_; }

    std::size_t hit_count() const { return hits_.size(); }
    std::vector<search::Exponents> take_sorted_hits();

private:
    void accept(const Result& fresh) override;

    std::vector<Span> spans_;
    std::vector<search::Exponents> hits_;
    std::optional<search::Frontier> frontier_;
    double done_before_ = 0, left_before_ = 0;
};

}  // namespace isoforge::campaign
