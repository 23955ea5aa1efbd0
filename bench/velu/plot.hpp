#pragma once

#include <string>
#include <vector>

namespace isoforge::bench {

enum class Provenance { measured, projected, paper };

struct SpeedUps {
    unsigned cores;
    Provenance source;
    std::vector<std::pair<double, double>> speed_up_by_degree = {};
};

// An SVG plot of speed-ups against the degree.
std::string plot_speed_ups(const std::vector<SpeedUps>& all);

}  // namespace isoforge::bench
