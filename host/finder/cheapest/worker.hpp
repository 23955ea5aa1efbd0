#pragma once

#include "host/finder/cheapest/shell.hpp"
#include "host/finder/driver/work_list.hpp"
#include "host/finder/search/searcher.hpp"

namespace isoforge::cheapest {

driver::Assignment assignment_for(const ShellPart& part, unsigned shell_cost);

// They search a part for hits, and test the primes that these give. They refer to the goal and the searchers.
driver::Workers workers_for(const PrimeGoal& goal, const search::Searchers& searchers);

// Candidates a second, of all of them together, within a factor of ten or so.
double expected_rate(const PrimeGoal& goal, const search::Searchers& searchers);

}  // namespace isoforge::cheapest
