// The frame of --bulk: like jobs are gathered, and computed together on batches.
#pragma once

#include <isoforge/batch.hpp>

#include "tools/cli/support/backend.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {

using ByteColumn = std::vector<std::uint8_t>;

// Like jobs. Each column has one operand of every job, without gaps.
struct JobGroup {
    std::shared_ptr<const core::Field> field;
    std::size_t size = 0;
    std::vector<ByteColumn> columns = {};

    [[nodiscard]] ByteColumn new_elements() const { return ByteColumn(size * field->encoded_size()); }
    [[nodiscard]] JsonValue write_element(const ByteColumn& elements, std::size_t job) const;
    // As a program gives a point: its x, and a mask for infinity.
    [[nodiscard]] JsonValue write_point(const ByteColumn& xs, const ByteColumn& is_infinity,
                                        std::size_t job) const {
        return is_infinity[job] != 0 ? JsonValue("inf") : write_element(xs, job);
    }
};

// One for each job of a group. A job whose answer is empty is solved alone, which names its fault.
using GroupAnswers = std::vector<JsonObject>;

// What a command makes of a job that suits bulk work. Jobs of one field and one kind are alike: their
// operands have the same sizes, and the `solve` of any of them does for all.
struct BulkJob {
    std::shared_ptr<const core::Field> field;
    std::string kind;
    std::vector<ByteColumn> operands;
    std::function<GroupAnswers(JobGroup&, std::span<const Batch>)> solve;
};

// Nothing, or an exception, leaves the job to be solved alone.
using BulkReader = std::function<std::optional<BulkJob>(const Job&)>;

// Canonical bytes.
ByteColumn operand_of(const core::Field& field, const core::Limb* element);

struct BulkMachine {
    std::vector<gpu::DeviceInfo> gpus;  // none for the CPU
    unsigned threads = 1;
    std::size_t least_group = 1;
};

struct BulkOutcome {
    int status;
    std::size_t jobs;
    std::size_t in_bulk;
};

// Answers every job in order.
BulkOutcome answer_in_bulk(JobRunner& jobs, const BulkMachine& machine, const BulkReader& read,
                           const JobRunner::Solver& alone);

// --bulk and --backend.
struct BulkOptions {
    void declare(Options& options);
    // For a command that has no other use for a GPU.
    [[nodiscard]] bool is_wanted() const { return is_flagged || backend == Backend::cuda; }
    // Returns the exit status, and tells on standard error how many jobs ran in bulk.
    int run(JobRunner& jobs, unsigned threads, const BulkReader& read, const JobRunner::Solver& alone) const;

    bool is_flagged = false;
    Backend backend = Backend::automatic;
};

}  // namespace isoforge::cli
