// What the host passes to the kernel of a compiled program.
#pragma once

#include "cuda/batch/device/arguments.hpp"

namespace isoforge::gpu {

inline constexpr int max_program_columns = 160;

// As core::Execution, all in the device's memory.
struct ProgramJob {
    Count tiles;
    const Word* constants;
    const int* tables;
    const Word* scalars;
    Word* flags;
    Word* cells;  // all those of one tile lie together
    const Word* inputs[max_program_columns];
    Word* outputs[max_program_columns];
};

}  // namespace isoforge::gpu
