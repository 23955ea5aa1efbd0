// A finished program: its code, and how a caller's columns map to that.
#pragma once

#include <isoforge/status.h>

#include "host/library/batch/bytecode.hpp"
#include "host/library/integer/limbs.hpp"

namespace isoforge::core {

// An input or an output.
struct Port {
    enum Kind { element, quotient, bits };

    Kind kind;
    // The code's input or output, which a quotient's denominator follows; or the first bit of the job's row.
    std::size_t first;
    std::size_t bit_count = 0;
};

// A job fails with this status if the bit of its flags is set.
struct Failure {
    std::size_t bit;
    isoforge_status status;
};

struct Program {
    std::vector<Limb> modulus;
    unsigned degree;
    Bytecode code = {};
    std::vector<std::uint8_t> constants = {};  // canonical bytes
    std::vector<Port> inputs = {};
    std::vector<Port> outputs = {};
    std::vector<Failure> failures = {};  // the first that holds counts
};

}  // namespace isoforge::core
