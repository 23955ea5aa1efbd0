#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace isoforge::hunt {

using LatticeRow = std::vector<long>;

// A reduced basis of the exponent vectors e whose product of primes[j]^e[j] is 1 mod 2^word_bits. It is short
// under embed().
std::vector<LatticeRow> unit_word_basis(std::span<const std::uint32_t> primes, unsigned word_bits);

// The bits that each prime contributes, and then their sum, which is the length of the product.
std::vector<double> embed(std::span<const double> bits);

}  // namespace isoforge::hunt
