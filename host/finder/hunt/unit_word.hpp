#pragma once

#include "host/finder/hunt/goal.hpp"
#include "host/finder/hunt/hunter.hpp"

namespace isoforge::hunt {

// Beyond the required factor, m takes the smallest primes of its space, up to this many.
inline constexpr std::size_t most_lattice_primes = 40;

// The hunt for m = 1 mod 2^word_bits. The exponents of such m form a lattice, so each try rounds a random
// point of the wanted length to it, by Babai's nearest planes. Throws without fplll.
Hunters unit_word_hunters(const Goal& goal, std::uint64_t seed, unsigned threads);

}  // namespace isoforge::hunt
