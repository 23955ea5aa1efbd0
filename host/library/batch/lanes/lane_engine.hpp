#pragma once

#include "host/library/batch/engine.hpp"

namespace isoforge::core {

// The CPU back end: OpenMP threads over vector lanes. Its calls are complete when they return.
[[nodiscard]] std::unique_ptr<Engine> open_lane_engine(const Field& field, isoforge_lanes lanes,
                                                       unsigned threads);

}  // namespace isoforge::core
