// What the operations of a chain cost on this machine. Their time does not depend on the values, so they are
// timed on whatever the memory holds.
#pragma once

#include <map>

#include "host/library/chain/basis.hpp"
#include "host/library/chain/lanes.hpp"
#include "host/library/strategy/model.hpp"

namespace isoforge::core {

// In seconds, if they were measured.
struct ChainCosts {
    std::map<std::uint32_t, strategy::LinkCost> steps;  // by degree
    double sync = 0;
    double ladder = 0;
    std::vector<double> lanes{1.0};  // as in a Problem
};

strategy::LinkCost measure_step(const Field& f, const Link& link);
double measure_ladder(const Basis& basis);

// What evaluating a whole tile costs, as a multiple of one evaluation without lanes.
struct LaneCosts {
    double gathered;  // converted on the way in and out
    double resident;  // staying in the lanes
};
LaneCosts measure_lanes(const Field& f, const LaneEvaluator& lanes, const Link& link);

// A gain within the noise of so short a measurement does not count.
inline bool lanes_pay(double tile, std::size_t points) { return tile < 0.95 * static_cast<double>(points); }

}  // namespace isoforge::core
