#pragma once

#include "host/finder/cheapest/work_list.hpp"
#include "tools/cli/search/report.hpp"

namespace isoforge::cli {

// The primes, and what is known of those that are not listed. `run_keys` go into the summary of --json.
void print_cheapest(const cheapest::PrimeGoal& goal, const cheapest::CheapestPrimes& found,
                    search::Shard shard, const Json& run_keys, Format format);

}  // namespace isoforge::cli
