#pragma once

#include "host/library/protocols/csidh/parameters.hpp"

namespace isoforge::csidh {

// The curve of the public key A. Throws Error unless that is supersingular and in the orbit of A = 0. Given
// `chance`, it may settle for a test that errs less often than 2^-128, where a proof takes four times as
// long.
Curve valid_curve_vartime(const Parameters& parameters, const isoforge_element* a, Chance* chance = nullptr);

// Whether all that A has yet to pass is that test: p + 1 must kill a uniform point of its curve or of its
// twist.
bool lacks_only_spot_check_vartime(const Parameters& parameters, const isoforge_element* a);

}  // namespace isoforge::csidh
