#pragma once

#include <span>

#include "cuda/runtime/devices.hpp"
#include "host/finder/hunt/hunter.hpp"
#include "host/finder/hunt/plan.hpp"

namespace isoforge::hunt {

// A hunter for each stream of each GPU, or `threads` in all if that is more: each confirms its own suspects.
Hunters gpu_hunters(const std::shared_ptr<const SamplingPlan>& plan, std::span<const gpu::DeviceInfo> devices,
                    unsigned threads);

// Throws std::runtime_error unless each GPU finds what the CPU finds in one round of a small hunt.
void check_against_cpu(std::span<const gpu::DeviceInfo> devices, Sampling method);

}  // namespace isoforge::hunt
