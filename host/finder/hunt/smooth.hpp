#pragma once

#include <cstdint>
#include <functional>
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

// Up to `most` of the numbers that `draw` gives, in ascending order. They are distinct where the space
// allows, and the last is repeated until their count is a multiple of `step`.
std::vector<std::uint64_t> random_list(std::size_t most, std::size_t step,
                                       const std::function<Integer()>& draw);

}  // namespace isoforge::hunt
