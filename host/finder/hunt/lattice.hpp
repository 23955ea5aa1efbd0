#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/toolkit/plugin/plugin.hpp"

namespace isoforge::hunt {

using LatticeRow = std::vector<long>;

// A reduced basis of the exponent vectors e whose product of primes[j]^e[j] is 1 mod 2^word_bits. It is short
// in the bits that each prime contributes, and in their sum, which is the length of the product.
ISOFORGE_PLUGIN_ENTRY void isoforge_unit_word_basis(std::vector<LatticeRow>& basis,
                                                    std::span<const std::uint32_t> primes,
                                                    unsigned word_bits);

}  // namespace isoforge::hunt
