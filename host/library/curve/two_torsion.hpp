// Bases of the 2^e-torsion of supersingular curves over Fp2; <isoforge/curve.h> states the contracts.
#pragma once

#include "host/library/curve/curve.hpp"

namespace isoforge::core {

// Whether the field is an Fp2, e is positive, and 2^e divides p + 1.
bool has_two_torsion(const Field& f, std::uint32_t e);

// Each writes P, Q and P - Q in a row.
isoforge_status find_two_torsion_vartime(const Field& f, Limb* basis, std::uint8_t& hint, std::uint32_t e,
                                         const Limb* curve);
isoforge_status two_torsion_from_hint_vartime(const Field& f, Limb* basis, std::uint8_t hint, std::uint32_t e,
                                              const Limb* curve);

}  // namespace isoforge::core
