#pragma once

#include "host/library/batch/bytecode.hpp"
#include "host/library/batch/lanes/lane_field.hpp"

namespace isoforge::core {

// Runs the whole program on one tile after another, so that its values stay in the cache, in the lanes'
// radix.
void interpret(const LaneField& lanes, const Execution& execution, unsigned threads);

}  // namespace isoforge::core
