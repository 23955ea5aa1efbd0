#pragma once

#include <isoforge/isogeny.h>

#include <vector>

#include "host/library/curve/curve.hpp"

namespace isoforge::core {

struct Factorisation {
    std::vector<PrimePower> factors;  // ascending
    bool is_complete;
};

// The primes up to `bound` in n > 0, by trial division.
Factorisation factor_vartime(std::span<const Limb> n, std::uint32_t bound = ISOFORGE_MAX_DEGREE);

}  // namespace isoforge::core
