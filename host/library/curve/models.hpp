// Montgomery models of curves that are given otherwise; <isoforge/curve.h> states the contracts. These
// allocate, and throw Error.
#pragma once

#include "host/library/curve/curve.hpp"

namespace isoforge::core {

void curve_from_j_vartime(const Field& f, Limb* curve, const Limb* j);
void curve_from_weierstrass_vartime(const Field& f, Limb* curve, Limb* root, Limb* scale, const Limb* a,
                                    const Limb* b);

}  // namespace isoforge::core
