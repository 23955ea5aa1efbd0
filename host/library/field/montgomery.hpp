#pragma once

#include <memory>

#include "host/library/field/generator.hpp"

namespace isoforge::core {

// Fp in Montgomery form, on the generated kernels if there are any, and else on portable ones. The modulus
// need only be odd, so that the primality test can run on it.
[[nodiscard]] std::unique_ptr<Field> make_montgomery_field(MontgomeryConstants constants,
                                                           const GeneratedKernels& generated);

class Rns;

// The residue number system of a field, which the first call builds and all threads share. It is null unless
// the field is one of these, of a fitting length, with generated kernels on a processor that has AVX2.
[[nodiscard]] const Rns* rns_of(const Field& field);

}  // namespace isoforge::core
