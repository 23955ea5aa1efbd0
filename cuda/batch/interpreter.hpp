#pragma once

#include "cuda/batch/mask_kernel.hpp"
#include "host/library/batch/engine.hpp"

namespace isoforge::gpu {

// Runs a program with no compiler. The host follows its loops, and queues each stretch of arithmetic as the
// engine's steps, and each stretch of masks for their kernel. The memory has two slots more than the code.
// `plain_one` is a tile of the residue 1.
void interpret(core::Engine& engine, const Tiling& tiling, const ProgramMemory& memory, const Word* plain_one,
               const core::Execution& execution);

}  // namespace isoforge::gpu
