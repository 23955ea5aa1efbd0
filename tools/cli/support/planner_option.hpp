#pragma once

#include <isoforge/chain.h>

#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

// --planner, for the protocols, which have the library's planners only.
inline void declare_planner(Options& options, isoforge_planner& planner) {
    options.choice("--planner,--strategy", planner,
                   {{"quick", ISOFORGE_PLANNER_QUICK},
                    {"optimal", ISOFORGE_PLANNER_OPTIMAL},
                    {"pcp", ISOFORGE_PLANNER_PCP},
                    {"ccp", ISOFORGE_PLANNER_CCP},
                    {"pcs", ISOFORGE_PLANNER_PCS},
                    {"best", ISOFORGE_PLANNER_BEST}},
                   "Plans for all the threads (default: quick, for as many threads as there are cores)");
}

}  // namespace isoforge::cli
