// Stands in for x86_64/ on other processors.
#include "host/library/field/x86_64/listing.hpp"

namespace isoforge::core {

bool processor_runs_generated_kernels() { return false; }

GeneratedKernels generate_kernels(const MontgomeryConstants& /*constants*/, bool /*with_extension*/) {
    return {};
}

GeneratedKernels generate_kernels(const PmnsConstants& /*constants*/, bool /*with_extension*/) { return {}; }

GeneratedKernels generate_listed_kernels(const MontgomeryConstants& /*constants*/,
                                         InstructionListing& /*listing*/) {
    return {};
}

}  // namespace isoforge::core
