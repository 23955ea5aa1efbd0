#pragma once

#include <cstdint>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// The primes up to and including `bound`, ascending.
std::vector<std::uint32_t> primes_up_to(std::uint32_t bound);

// Sieves by small primes, and then runs Baillie-PSW, which is exact below 2^64.
bool is_probable_prime(const Integer& n);

}  // namespace isoforge
