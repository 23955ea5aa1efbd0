// What an isoforge_program is: a builder until it is finished, and the first thing that went wrong.
#pragma once

#include <isoforge/program.h>

#include <optional>
#include <string>

#include "host/library/builder/program_arithmetic.hpp"

struct isoforge_program {};

namespace isoforge::core {

struct ProgramHandle : isoforge_program {
    // What an isoforge_value stands for.
    struct Record {
        enum Kind { element, mask, scalar, counter };

        Kind kind;
        Place place;             // for a scalar its lowest bit, and for a counter its value
        std::size_t extent = 0;  // the bits of a scalar, or the turns of a loop
    };

    struct OpenLoop {
        std::size_t counter;
        std::vector<std::size_t> moved = {};  // older values, which its next turn would read
    };

    explicit ProgramHandle(const Field& field) : builder(field) {}
    ProgramHandle(const ProgramHandle&) = delete;
    ProgramHandle& operator=(const ProgramHandle&) = delete;

    void finish() { finished = builder.finish(); }

    ProgramBuilder builder;
    ProgramArithmetic f{builder};
    std::deque<Record> records;
    std::vector<OpenLoop> open_loops;
    std::optional<Program> finished;
    isoforge_status status = ISOFORGE_OK;
    std::string cause;
};

}  // namespace isoforge::core
