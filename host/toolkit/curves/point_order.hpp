#pragma once

#include "host/library/field/field.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge {

// The order of a public point, without counting the points of its curve. It is found if it is smooth and
// divides p + 1 or p - 1, as on supersingular curves; if its prime powers are at most 1,024; or if the curve
// and its x are over a field of under 2^26 elements. Throws InputError otherwise.
Integer point_order(const core::Field& f, const core::Limb* point, const core::Limb* curve);

}  // namespace isoforge
