// From the costs and schedules of the C interface to those of the core. Both throw Error.
#pragma once

#include "host/library/chain/planning.hpp"

namespace isoforge::core {

ChainCosts read_costs(const isoforge_costs& given);
strategy::Plan read_schedule(const isoforge_schedule& given);

}  // namespace isoforge::core
