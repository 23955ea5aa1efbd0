#pragma once

#include "host/toolkit/number/factors.hpp"

namespace isoforge::moduli {

// About how many field multiplications, squarings included, an isogeny of this odd degree takes: a chain of
// Vélu steps in a balanced strategy, pushing three points. Infinite if the degree is not fully factored.
double odd_isogeny_cost(const Factors& degree);

}  // namespace isoforge::moduli
