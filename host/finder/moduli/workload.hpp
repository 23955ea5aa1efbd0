// What a whole isogeny costs, in one unit: a product of two words. docs/compare.md states the model.
#pragma once

#include "host/toolkit/number/factors.hpp"

namespace isoforge::moduli {

// As an SIDH party does.
inline constexpr unsigned workload_pushed_points = 3;

struct OperationCosts {
    double mul, sqr, add;

    // In Fp2 or Fp, for an odd p.
    static OperationCosts of(const Integer& p, unsigned extension, unsigned word_bits);
};

// A chain of that degree in a good strategy. Infinite if the degree is not fully factored.
double chain_cost(const Factors& degree, const OperationCosts& costs);

}  // namespace isoforge::moduli
