// The ways to do a workload. A trial is set up for one batch size, run many times, and then checked.
#pragma once

#include <functional>
#include <optional>

#include "bench/batch/workload.hpp"
#include "host/library/batch/batch.hpp"

namespace isoforge::bench::bulk {

struct Trial {
    std::function<void()> run;  // returns when the results are ready
    // Canonical bytes: all the results, or their first period.
    std::function<Bytes()> results;
};

// A loop over the baseline, GmpField.
Trial gmp_trial(const Workload& work, std::size_t elements, unsigned threads);
// A loop over our scalar arithmetic.
Trial scalar_trial(const Workload& work, std::size_t elements, unsigned threads);
// On vectors that are already on the device.
Trial resident_trial(const Workload& work, core::Batch& batch, std::size_t elements);
// From host memory to host memory.
Trial transfer_trial(const Workload& work, const std::vector<core::Batch*>& batches, std::size_t elements);
// So many dependent products or squares in one kernel.
Trial chain_trial(const Workload& work, core::Batch& batch, std::size_t elements, unsigned links);

// A basis of Bouvier and Imbert for which there is a GPU kernel.
struct GpuPmns {
    std::string name;
    Integer g;
    unsigned e;
    int coefficients;
    double word_products;
    const void* kernel;
};

std::optional<GpuPmns> gpu_pmns_of(const Workload& work);
Trial pmns_chain_trial(const Workload& work, const GpuPmns& basis, int ordinal, std::size_t elements,
                       unsigned links);

}  // namespace isoforge::bench::bulk
