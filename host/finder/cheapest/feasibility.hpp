#pragma once

#include "host/finder/cheapest/work_list.hpp"

namespace isoforge::cheapest {

// By the density of zero words and of primes. A prime may well come at a third of the cost, or at thrice.
struct PrimeForecast {
    double candidates;  // to sweep, in all shells
    double primes;      // to expect, if the search goes as far as it may
};

PrimeForecast forecast(const PrimeGoal& goal, PrimeLimits limits, const CheapestWorkList& work);

// Throws InputError, with the estimate and what to try, if workers of this total rate would take years, or
// would take long to find nothing.
void check_feasible(const PrimeForecast& expected, double rate);

// Throws InputError in the same way, for a search that went as far as any can and found nothing.
[[noreturn]] void refuse_as_empty(const PrimeGoal& goal, const PrimeForecast& expected,
                                  unsigned searched_cost);

}  // namespace isoforge::cheapest
