#pragma once

#include <cstdio>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"

namespace isoforge::cli {

// Warns of the members that have no effect.
inline strategy::Plan load_schedule(const std::string& path) {
    std::string warning;
    strategy::Plan plan = strategy::load_plan(path, warning);
    if (!warning.empty()) fmt::print(stderr, "isoforge: {}: {}\n", path, warning);
    return plan;
}

}  // namespace isoforge::cli
