#pragma once

#include <string>
#include <vector>

namespace isoforge::bench {

enum class Source { measured, projected, paper };

struct Series {
    unsigned cores;
    Source source;
    std::vector<std::pair<double, double>> speed_up_by_degree = {};
};

// An SVG plot of speed-ups against the degree.
std::string plot_speed_ups(const std::vector<Series>& all);

}  // namespace isoforge::bench
