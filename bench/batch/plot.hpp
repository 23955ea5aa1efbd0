#pragma once

#include "bench/batch/series.hpp"

namespace isoforge::bench::bulk {

// An SVG document with a panel for each comparison: rate against batch size, on logarithmic axes.
std::string plot(const std::vector<Comparison>& comparisons, const std::string& devices);

}  // namespace isoforge::bench::bulk
