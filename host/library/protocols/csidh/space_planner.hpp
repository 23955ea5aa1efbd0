#pragma once

#include "host/library/protocols/csidh/costs.hpp"

namespace isoforge::csidh {

// Batches and bounds for at least 2^bits keys, on which the constant-time walk is cheap. Throws Error if the
// primes cannot give so many.
CsidhSpace plan_key_space(const Parameters& parameters, const ActionCosts& costs, double bits);

// What that walk costs on average.
double expected_cost(const Parameters& parameters, const ActionCosts& costs,
                     std::span<const PrimeBatch> batches);

}  // namespace isoforge::csidh
