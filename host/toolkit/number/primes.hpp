#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// The primes up to and including `bound`, ascending.
std::vector<std::uint32_t> primes_up_to(std::uint32_t bound);

inline constexpr std::uint32_t quick_division_bound = 1 << 14;
inline constexpr std::uint32_t trial_division_bound = 1 << 20;

// The least prime above `after` that divides n > 0, or 0. It looks no further than `bound`, than
// trial_division_bound, or much further than the root of n.
std::uint32_t next_small_factor(const Integer& n, std::uint32_t after, std::uint32_t bound);

// Sieves by small primes, and then runs Baillie-PSW, which is exact below 2^64.
bool is_probable_prime(const Integer& n);

// That sieve alone. It passes every number below 2^64.
bool has_small_factor(const Integer& n);

// At 16,384 bits the following take seconds. They end soon after `stop` is raised, with false or with a value
// that means nothing.
bool is_probable_prime(const Integer& n, const std::atomic<bool>& stop);
Integer power_mod(const Integer& base, const Integer& exponent, const Integer& n,
                  const std::atomic<bool>& stop);

// V_k mod n, of either sign, for k > 0 and the Lucas sequence with V_0 = 2, this V_1 and Q = 1. The sequences
// compose: V_(jk) is V_k of V_j.
Integer lucas(const Integer& first, const Integer& k, const Integer& n, const std::atomic<bool>& stop);

}  // namespace isoforge
