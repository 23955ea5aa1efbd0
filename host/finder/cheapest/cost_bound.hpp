// The cost of an isogeny is nearly linear in the exponents of its degree. This is a linear bound that is
// never above it, which is what lets a sweep leave the dearer numbers out.
#pragma once

#include <optional>

#include "host/finder/search/sweep.hpp"

namespace isoforge::cheapest {

// The part of a region that may cost at most so much. The weight of a prime is what it costs over the power
// of 3 that it displaces.
struct AffordablePart {
    search::Region region;
    search::WeightLimit budget;
    bool affords_prime_beyond;  // then it lacks some of the m that are as cheap
};

// Nothing if every member costs more. The first prime of the space is 3.
std::optional<AffordablePart> affordable_part(const search::Space& space, search::Region region, double cost);

// Cuts each range to the exponents that weigh less than the limit.
void clip_to_budget(search::Region& region, const std::vector<double>& weights, double limit);

}  // namespace isoforge::cheapest
