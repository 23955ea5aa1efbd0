#pragma once

#include <memory>

#include "host/library/field/generator.hpp"

namespace isoforge::core {

// Fp in Montgomery form, on the generated kernels if there are any, and else on portable ones. The modulus
// need only be odd, so that the primality test can run on it.
[[nodiscard]] std::unique_ptr<Field> make_montgomery_field(MontgomeryConstants constants,
                                                           const GeneratedKernels& generated);

}  // namespace isoforge::core
