// The statements of an interpreted program that read or make masks. They need no arithmetic, so one kernel
// serves every size.
#pragma once

#include "cuda/batch/layout_kernels.hpp"
#include "host/library/batch/bytecode.hpp"

namespace isoforge::gpu {

// Where an interpreted program keeps its values. A slot is `tiles` tiles, and a mask a word for each of their
// threads.
struct ProgramMemory {
    Count tiles;
    Word* slots;
    Word* masks;
    const Word* scalars;
    Word* flags;
    int scalar_words;
    int flag_words;
};

// The operand of an is_odd holds plain residues.
void run_mask_statements(const Tiling& tiling, const ProgramMemory& memory,
                         std::span<const core::Resolved> statements);

}  // namespace isoforge::gpu
