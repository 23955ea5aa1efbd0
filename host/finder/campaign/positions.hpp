// A search's line. A number's position is its exponents, that of the largest prime first. The tree of regions
// halves that prime first too, so each region is a span.
#pragma once

#include "host/finder/campaign/coverage.hpp"
#include "host/finder/campaign/job.hpp"

namespace isoforge::campaign {

Position position_of(const search::Exponents& exponents);
search::Exponents exponents_at(const Position& position);

Span span_of(const search::Space& space, const search::Region& region);

// The fewest regions that hold these spans, in order. They reach past a span only where it ends within a
// unit.
std::vector<search::Region> regions_over(const search::Space& space, const std::vector<Span>& spans);

// About how many candidates those regions have.
double candidates_in(const search::Estimator& estimator, const std::vector<Span>& spans);

// A shard's part of the line, in order. Stored runs rely on this rule.
std::vector<Span> spans_of(const search::Estimator& estimator, Shard shard);

}  // namespace isoforge::campaign
