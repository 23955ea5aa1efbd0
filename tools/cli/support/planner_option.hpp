#pragma once

#include "host/toolkit/research/methods.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

// --planner, for the protocols, which have the library's planners only.
inline void declare_planner(Options& options, isoforge_planner& planner) {
    std::vector<std::pair<std::string, isoforge_planner>> choices;
    for (const auto& [method, value] : strategy::library_planners)
        choices.emplace_back(name_of(method), value);
    options.choice("--planner,--strategy", planner, choices,
                   "Plans for all the threads (default: quick, for as many threads as there are cores)");
}

}  // namespace isoforge::cli
