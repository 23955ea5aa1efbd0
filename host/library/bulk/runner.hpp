#pragma once

#include <isoforge/program.h>

#include "host/library/batch/batch.hpp"
#include "host/library/builder/program.hpp"

namespace isoforge::core {

// The arguments of isoforge_program_run(), which states the contract.
struct ProgramJobs {
    std::span<const isoforge_output> outputs;
    std::span<const isoforge_input> inputs;
    isoforge_status* statuses;
    std::size_t count;
};

// Throws Error.
void run_program(const Program& program, std::span<Batch* const> batches, const ProgramJobs& jobs);

}  // namespace isoforge::core
