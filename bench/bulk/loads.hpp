// The work that the bulk suite times. Each load goes from canonical bytes in host memory to the same.
#pragma once

#include <functional>
#include <isoforge/program.hpp>
#include <optional>

#include "host/toolkit/number/expression.hpp"

namespace isoforge::bench {

using ByteRow = std::vector<std::uint8_t>;

// Where a load runs: on the batches, or for work that has no use for them, on such lanes and threads.
struct BulkTarget {
    std::vector<Batch> batches;
    BatchOptions options;
};

// The jobs of a load repeat, so that the scalar loop can check every answer of a long run.
struct BulkLoad {
    struct Run {
        std::function<void()> run;
        std::function<ByteRow(std::size_t job)> answer;
    };

    std::string work;
    std::string detail;
    Field field;
    std::size_t period;
    std::size_t jobs_for_a_thread;
    std::function<ByteRow(std::size_t job)> alone;
    std::function<Run(const BulkTarget&, std::size_t jobs)> prepare;
    std::optional<Program> program = std::nullopt;  // if the load is just one
    bool runs_on_gpus = true;
};

// [k]P, with a curve, a point and a scalar of so many bits for each job.
BulkLoad ladder_load(const Field& field, std::size_t bits);
// In Fp2, the longest chain of 4-isogenies that p + 1 allows, pushing three points.
BulkLoad chain_load(const Field& field);
// The validation of a key, and the constant-time action with exponents up to `bound`.
BulkLoad action_load(const Field& field, std::uint32_t bound);
BulkLoad verification_load(int level);
// Each variable is an input. Throws InputError for what a field cannot compute.
BulkLoad formula_load(const Field& field, const std::string& formula);

}  // namespace isoforge::bench
