// What a code generator gives a field. host/library/field/x86_64 is the one that there is.
#pragma once

#include <memory>

#include "host/library/field/field.hpp"
#include "host/library/field/montgomery_constants.hpp"
#include "host/library/field/pmns_constants.hpp"

namespace isoforge::core {

// Kernels, and the sealed pages that hold them. A kernel that would gain nothing is left null. Without
// `pages`, all are.
struct GeneratedKernels {
    Kernels own;
    Kernels extension;  // for Fp2 over this field
    std::shared_ptr<const void> pages;
};

// Whether this processor says that it runs generated code.
[[nodiscard]] bool processor_runs_generated_kernels();

// Generates nothing where there is no generator, or where executable memory is refused.
[[nodiscard]] GeneratedKernels generate_kernels(const MontgomeryConstants& constants, bool with_extension);
[[nodiscard]] GeneratedKernels generate_kernels(const PmnsConstants& constants, bool with_extension);

}  // namespace isoforge::core
