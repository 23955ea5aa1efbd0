#pragma once

#include <cstdint>
#include <vector>

namespace isoforge::moduli {

// The distinct roots of a polynomial modulo a prime of at most 2^20, in any order. The coefficients are
// reduced, go from the constant up, and are not all zero.
std::vector<std::uint64_t> roots_modulo(std::vector<std::uint64_t> coefficients, std::uint64_t prime);

}  // namespace isoforge::moduli
