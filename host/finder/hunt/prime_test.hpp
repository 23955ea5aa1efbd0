#pragma once

#include "host/finder/driver/alarm.hpp"
#include "host/finder/hunt/goal.hpp"

namespace isoforge::hunt {

// Whether 2^two_power * m - 1 is proved prime. Once `stop` is raised, it soon gives up and says no.
bool gives_prime(const Goal& goal, const Integer& m, const driver::StopFlag& stop);

// About how long a core takes over one m, on average.
double prime_test_seconds(const Goal& goal);

}  // namespace isoforge::hunt
