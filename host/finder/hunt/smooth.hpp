#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "host/finder/search/products.hpp"

namespace isoforge::hunt {

using search::Size;
using Random = std::mt19937_64;

// The generator for one use within one seed's run. Its output is the same on every platform.
Random random_stream(std::uint64_t seed, std::uint64_t stream);

// Cuts `total` into random parts, every split being equally likely.
std::vector<Size> random_parts(std::size_t parts, Size total, Random& random);

// A random product of the space's primes, short of `size` by less than its smallest prime.
Integer random_smooth(const search::Space& space, Size size, Random& random);

}  // namespace isoforge::hunt
