// Generated kernels as lists of instructions, from which `isoforge emit` writes them out.
#pragma once

#include <map>
#include <vector>

#include "host/library/field/generator.hpp"

namespace isoforge::core {

struct ListedOperand {
    enum class Kind : std::uint8_t {
        in_register,  // `name`
        immediate,    // `number`
        memory,       // the limb `number` bytes above the register `name`
        constant,     // a limb in memory that holds `number`
        routine,      // the one at offset `number`
    };

    Kind kind;
    const char* name;
    std::int64_t number;
};

struct ListedInstruction {
    const char* mnemonic;
    std::vector<ListedOperand> operands;  // the destination first
};

// By their offsets in the pages. A routine runs from its entry to the next `ret`.
using InstructionListing = std::map<std::size_t, ListedInstruction>;

// As generate_kernels(), with those of Fp2.
[[nodiscard]] GeneratedKernels generate_listed_kernels(const MontgomeryConstants& constants,
                                                       InstructionListing& listing);

}  // namespace isoforge::core
