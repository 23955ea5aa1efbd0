#pragma once

#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// What a square root modulo p = 1 mod 4 starts from.
std::uint32_t least_non_square(std::span<const Limb> p);

}  // namespace isoforge::core
