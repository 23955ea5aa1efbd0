#pragma once

#include <iostream>

#include "cuda/batch/runtime_compiler.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {

// For a case that needs shaped kernels. Without NVRTC it says that the case is skipped, and the others still
// run.
inline bool has_nvrtc() {
    if (!gpu::runtime_compiler_version().empty()) return true;
    std::cout << "skipped: '" << Catch::getResultCapture().getCurrentTestName()
              << "', since NVRTC was not found\n";
    return false;
}

}  // namespace isoforge::test
