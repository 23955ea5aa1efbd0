// The little arithmetic on public integers that setting up a protocol takes.
#pragma once

#include <isoforge/curve.hpp>

namespace isoforge::protocols {

// Low byte first, without leading zeros.
using Natural = std::vector<std::uint8_t>;

// n = n * factor + addend, for small numbers below 2^24.
void multiply_add(Natural& n, std::uint32_t factor, std::uint32_t addend);
// Divides n if that leaves no remainder.
bool divide_exactly(Natural& n, std::uint32_t divisor);
std::size_t bit_length(const Natural& n);

Natural product_of(std::span<const PrimePower> factors);
// The primes up to `bound` in n, ascending.
std::vector<PrimePower> small_factors(const Natural& n, std::uint32_t bound);

// p + 1, which kills every point of a supersingular curve.
Natural group_exponent(const Field& field);

}  // namespace isoforge::protocols
