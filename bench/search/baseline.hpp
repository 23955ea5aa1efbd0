#pragma once

#include "host/finder/search/estimate.hpp"

namespace isoforge::bench {

// Candidates a second of the plain search, which visits every m and tests every word on one core. It is timed
// on regions drawn at random from the space, whose m may have at most 496 bits.
double baseline_rate(const search::Estimator& estimator);

}  // namespace isoforge::bench
