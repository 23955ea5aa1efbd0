// One way of doing a workload, measured at a range of batch sizes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/batch/limits.hpp"
#include "bench/batch/workload.hpp"
#include "cuda/runtime/devices.hpp"
#include "host/library/batch/engine.hpp"

namespace isoforge::bench::bulk {

// Results a second, over the runs at one size.
struct Rate {
    double best = 0;
    double median = 0;

    // By which the median run is longer than the fastest.
    double spread() const { return best / median - 1; }
};

struct Series {
    std::string device;
    std::string kernels;
    std::string mode;  // resident, transfers or chain
    bool is_on_gpu = false;

    // For each result: what it needs of the multipliers, of the device's memory and of the bus.
    Limits needs = {};
    Limits limits = {};

    // By batch size. Zero where a size was checked but not timed.
    std::map<std::size_t, Rate> rates = {};

    struct Ceiling {
        const char* name;
        double rate;
    };
    // The lowest of the limits on a batch of that size. That of memory binds only what no cache can hold.
    std::optional<Ceiling> ceiling(std::size_t elements) const;
    // The best at that size or, if it was not measured, the nearest below.
    double rate_near(std::size_t elements) const;
};

struct Machine {
    unsigned threads = 1;
    isoforge_lanes lanes = ISOFORGE_LANES_AUTO;
    std::vector<gpu::DeviceInfo> gpus;
    std::vector<std::shared_ptr<core::Device>> devices;
    Limits cpu;
    Limits gpu;  // of the first, which does all but the transfers

    bool is_simulated() const { return !gpus.empty() && gpus.front().simulated(); }
};

struct Comparison {
    std::string title;
    std::vector<Series> series;  // GMP's is first, and the scalar loop's second

    // The least size measured from which a series on a GPU beats all those on the CPU, at every larger size
    // too. Chains have no such size, being measured only at the largest.
    std::optional<std::size_t> wins_from(const Series& challenger) const;
};

// Measures every series at `sizes`, or at one that suits the device. With `sweep`, also at every power of
// four below. Each result is checked against GMP.
std::vector<Series> measure_all(const Workload& work, const Machine& machine,
                                const std::vector<std::size_t>& sizes, bool sweep);

}  // namespace isoforge::bench::bulk
