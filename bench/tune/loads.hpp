// The work by which settings are compared.
#pragma once

#include <functional>
#include <vector>

#include "cuda/runtime/devices.hpp"

namespace isoforge::bench {

// Does the same work at each call, and returns the seconds. Throws if the results are not those of the first.
using TimedLoad = std::function<double(const gpu::Tuning&)>;

// A setting, and the values to try.
struct TuningRange {
    gpu::TuningMember setting;
    std::vector<unsigned> values;
};

struct TuningSubject {
    const char* name;
    std::vector<TuningRange> ranges;
    // Sizes the work to about so many seconds under this tuning. Zero asks for as little as can be.
    std::function<TimedLoad(const gpu::Tuning&, double seconds)> prepare;
};

// The values lie around those of the device's own tuning. `threads` copy data for the batches.
std::vector<TuningSubject> tuning_subjects(const gpu::DeviceInfo& device, unsigned threads, bool small);

}  // namespace isoforge::bench
