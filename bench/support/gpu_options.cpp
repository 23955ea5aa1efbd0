#include "bench/support/gpu_options.hpp"

#include <fmt/core.h>

#include "cuda/batch/runtime_compiler.hpp"

namespace isoforge::bench {

isoforge_specialise best_specialisation() {
    static const isoforge_specialise best = [] {
#ifdef ISOFORGE_HAS_CUDA
        if (!gpu::runtime_compiler_version().empty()) return ISOFORGE_SPECIALISE_ALWAYS;
#endif
        fmt::print(
            stderr,
            "isoforge-bench: skipped: shaped kernels, since NVRTC was not found, so the GPU's rates are "
            "too low. Put libnvrtc and its builtins beside this program, or on LD_LIBRARY_PATH\n");
        return ISOFORGE_SPECIALISE_NEVER;
    }();
    return best;
}

}  // namespace isoforge::bench
