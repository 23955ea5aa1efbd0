// A search's line. A number's position is its exponents, that of the largest prime first. The tree of regions
// halves that prime first too, so each region is a span.
#pragma once

#include "host/finder/driver/coverage.hpp"
#include "host/finder/search/estimate.hpp"

namespace isoforge::search {

struct Shard {
    static constexpr unsigned most = 1'000'000;

    unsigned index = 1;  // from 1 to count
    unsigned count = 1;

    bool operator==(const Shard&) const = default;
};

driver::Position position_of(const Exponents& exponents);
Exponents exponents_at(std::string_view position);

driver::Span span_of(const Space& space, const Region& region);

// The fewest regions that hold these spans, in order.
std::vector<Region> regions_over(const Space& space, const std::vector<driver::Span>& spans);

// About how many candidates those regions have.
double candidates_in(const Estimator& estimator, const std::vector<driver::Span>& spans);

// A shard's part of the line, in order. Stored runs rely on this rule.
std::vector<driver::Span> spans_of(const Estimator& estimator, Shard shard);

}  // namespace isoforge::search
