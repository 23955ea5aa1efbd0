#pragma once

#include "cuda/batch/runtime_compiler.hpp"
#include "host/library/batch/bytecode.hpp"
#include "host/library/field/reduction_plan.hpp"

namespace isoforge::gpu {

// Whether one thread holds a value, and the code is short enough for the compiler.
[[nodiscard]] bool can_compile(const core::Bytecode& code, const ReductionPlan& plan);

// The program as a kernel over device/program.cuh, which takes a ProgramJob. Constants and tables are
// arguments, so programs that differ only in those have one source. The plan has words of 32 bits.
[[nodiscard]] KernelSource program_source(const core::Bytecode& code, const ReductionPlan& plan,
                                          unsigned degree);

}  // namespace isoforge::gpu
