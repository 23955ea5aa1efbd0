#pragma once

#include "host/library/curve/curve.hpp"

namespace isoforge::core {

// The multiples 1, 1 + step, 1 + 2 step, … of a point, of which there are `count`.
struct Progression {
    std::size_t step;
    std::size_t count;
};

// Writes the Edwards forms of the multiples of Q = [scale]P at positions walker, walker + walkers, … of the
// progression. The walkers are independent of each other, and each multiple costs one differential addition.
// P has an odd order, above every multiple.
void walk_multiples(const Field& f, Limb* multiples, Progression progression, const Limb* p,
                    std::size_t scale, const Limb* curve, std::size_t walker, std::size_t walkers);

}  // namespace isoforge::core
