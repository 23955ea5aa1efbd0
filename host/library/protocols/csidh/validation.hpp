#pragma once

#include "host/library/protocols/csidh/parameters.hpp"

namespace isoforge::csidh {

// The curve of the public key A. Throws Error unless that is supersingular and in the orbit of A = 0. Given
// `chance`, it may settle for a test that errs less often than 2^-128, where a proof takes four times as
// long.
Curve valid_curve_vartime(const Parameters& parameters, const isoforge_element* a, Chance* chance = nullptr);

}  // namespace isoforge::csidh
