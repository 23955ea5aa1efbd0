#pragma once

#include <memory>

#include "host/library/field/field.hpp"

namespace isoforge::core {

// Fp[i]/(i^2 + 1) over any representation of Fp. An element, like a wide value, is its real part and then its
// imaginary part. The kernels that `fused` leaves null are composed from those of `base`.
[[nodiscard]] std::unique_ptr<Field> make_quadratic_field(std::unique_ptr<Field> base, const Kernels& fused);

}  // namespace isoforge::core
