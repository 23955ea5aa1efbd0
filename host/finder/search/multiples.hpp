// The host's half of the test by Euclid's algorithm (kernel/euclid.hpp), which names only the anchor.
#pragma once

#include <functional>

#include "host/finder/search/region.hpp"

namespace isoforge::search {

// Visits each member anchor * t of the region that has a zero word, with t within reach, and a few that have
// none.
void visit_likely_multiples(const Space& space, const Region& region, const Exponents& anchor,
                            const std::function<void(const Exponents&)>& visit);

}  // namespace isoforge::search
