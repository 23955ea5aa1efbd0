#pragma once

#include "host/library/field/field.hpp"

namespace isoforge::core {

// The Baillie-PSW test of a modulus, on the kernels of the ring that was built for it (of degree 1). No
// composite is known to pass, and none below 2^64 does.
[[nodiscard]] bool has_prime_modulus(const Field& ring);

}  // namespace isoforge::core
