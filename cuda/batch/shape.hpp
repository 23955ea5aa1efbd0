// What a kernel compiled for one prime knows about it, and when compiling one is worth the wait.
#pragma once

#include <string>

#include "host/library/field/reduction_plan.hpp"

namespace isoforge::gpu {

// The field for the plan's shape, as a C++ type, or nothing as below.
[[nodiscard]] std::string shaped_field(const ReductionPlan& plan);

// The kernel for the plan's shape, as a C++ expression, or nothing where a group of threads can make no use
// of it. The plan has words of 32 bits. Primes of one shape share a kernel, since p itself is an argument.
[[nodiscard]] std::string shaped_kernel_name(const ReductionPlan& plan, unsigned degree);

// Adds up the time that a shaped kernel would have saved so far. Compiling once that equals the compile time
// never costs more than twice the best choice in hindsight.
class CompileLedger {
public:
    CompileLedger(const ReductionPlan& plan, unsigned degree, int multiprocessors);
    // For a program of so many statements, against interpreting it.
    CompileLedger(const ReductionPlan& plan, unsigned degree, int multiprocessors, std::size_t statements);

    // Records so many field products, and says whether the savings now repay the compile.
    [[nodiscard]] bool repaid_by(double products);

private:
    double saving_;  // seconds a product
    double debt_;    // seconds
};

}  // namespace isoforge::gpu
