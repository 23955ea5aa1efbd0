#pragma once

#include <span>

#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// r = 1/a mod p, or 0 if a is 0, in time that depends on the length of p alone. p is an odd prime, and
// a < p. Both r and a have as many limbs as p, and may be the same.
void invert_modulo(Limb* r, const Limb* a, std::span<const Limb> p);

// Whether a is a square mod p, as zero is, under the same conditions.
Mask is_square_modulo(const Limb* a, std::span<const Limb> p);

}  // namespace isoforge::core
