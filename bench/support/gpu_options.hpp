// What the suites that use a GPU share.
#pragma once

#include <isoforge/batch.h>

#include "tools/cli/support/options.hpp"

namespace isoforge::bench {

inline void declare_small(cli::Options& options, bool& small) {
    options.flag("--small", small, "Tiny sizes, to rehearse the suite under the simulator");
}

// Shaped kernels if NVRTC is here. Otherwise general ones, and a warning the first time.
isoforge_specialise best_specialisation();

}  // namespace isoforge::bench
