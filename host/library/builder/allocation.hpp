// From statements on any number of variables to code on few slots.
#pragma once

#include <array>

#include "host/library/batch/bytecode.hpp"

namespace isoforge::core {

// An operand of a program that is being built.
struct Place {
    enum Kind : std::uint8_t { number, cell, element, mask };

    Kind kind = number;
    Linear at;  // for an element or a mask, the number of its variable

    [[nodiscard]] bool is_variable() const { return kind == element || kind == mask; }
    bool operator==(const Place&) const = default;
};

struct Draft {
    Opcode opcode;
    std::array<Place, 4> operands;  // r, a, b and c
};

// Sets the statements, slots and masks of `code`, whose cells are known. The blocks are closed, and every
// path sets a variable before it reads it.
void allocate(Bytecode& code, std::vector<Draft> drafts, std::size_t variables);

}  // namespace isoforge::core
