#pragma once

#include "host/toolkit/number/factors.hpp"

namespace isoforge::moduli {

// About how many field multiplications, squarings included, an isogeny of this odd degree takes: a chain of
// Vélu steps in a balanced strategy, pushing three points. Infinite if the degree is not fully factored.
double odd_isogeny_cost(const Factors& degree);

// A step's share of that, in a chain of n steps, is per_level * log2(n) / 2 + once.
struct OddStepCost {
    double per_level, once;
};
OddStepCost step_cost(std::uint64_t prime);

}  // namespace isoforge::moduli
