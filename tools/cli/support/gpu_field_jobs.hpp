// The field command on GPUs: jobs with one field and one operation are computed together, as a batch.
#pragma once

#include "cuda/runtime/devices.hpp"
#include "tools/cli/support/job_fields.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {

// Answers every job in order, and returns the exit status. `on_host` answers what a batch cannot: it names
// the fault of a bad job, and does the operations that batches lack.
int run_field_jobs_on_gpus(JobRunner& jobs, FieldCache& fields, const std::vector<gpu::DeviceInfo>& gpus,
                           const JobRunner::Solver& on_host);

}  // namespace isoforge::cli
