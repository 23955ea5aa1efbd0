#pragma once

#include <string>

#include "cuda/runtime/devices.hpp"

namespace isoforge::gpu {

// Why this GPU cannot run our kernels and what to do about it, as one line. Empty if it can. This creates a
// context on that GPU alone, and leaves the calling thread's current GPU and last error as they were.
[[nodiscard]] std::string why_unusable(const DeviceInfo& device);

}  // namespace isoforge::gpu
