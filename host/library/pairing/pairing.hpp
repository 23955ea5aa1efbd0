// Pairings and logarithms; <isoforge/pairing.h> states the contracts. An integer is its limbs. Those that
// return no status allocate, and throw Error.
#pragma once

#include "host/library/curve/full_point.hpp"

namespace isoforge::core {

// Of order 2^e, from P, Q and P - Q in a row.
isoforge_status weil_x(const Field& f, Limb* r, const Limb* points, std::uint32_t e, const Limb* curve);
isoforge_status tate_x(const Field& f, Limb* r, const Limb* points, std::uint32_t e, const Limb* curve);

// Of any order, from full points. They take the x-only method where it applies.
void weil_vartime(const Field& f, Limb* r, const Limb* p, const Limb* q, std::span<const Limb> order,
                  const Limb* curve);
void tate_vartime(const Field& f, Limb* r, const Limb* p, const Limb* q, std::span<const Limb> order,
                  const Limb* curve);

std::vector<Limb> product_of_powers(std::span<const PrimePower> factors);
std::vector<Limb> logarithm_vartime(const Field& f, const Limb* value, const Limb* base,
                                    std::span<const PrimePower> order);
// The j and k of R = [j]P + [k]Q, where `basis` is the full points P and Q in a row.
std::array<std::vector<Limb>, 2> coordinates_vartime(const Field& f, const Limb* r, const Limb* basis,
                                                     std::span<const PrimePower> order, const Limb* curve);

}  // namespace isoforge::core
