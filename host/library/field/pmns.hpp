#pragma once

#include <memory>

#include "host/library/field/generator.hpp"

namespace isoforge::core {

// Fp, or Fp2 for a basis of degree 2, as polynomials: on the generated kernels if there are any, and else on
// portable ones. `fp` is Fp in another representation, and does the conversions.
[[nodiscard]] std::unique_ptr<Field> make_pmns_field(PmnsConstants constants,
                                                     const GeneratedKernels& generated,
                                                     std::unique_ptr<Field> fp);

}  // namespace isoforge::core
