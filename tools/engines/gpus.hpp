// Which GPUs to compute on. All of it works in a build without CUDA.
#pragma once

#include <cstdint>
#include <span>

#include "cuda/runtime/devices.hpp"

namespace isoforge {

// The visible GPUs, or why there are none. It creates no context.
gpu::Inventory gpu_inventory();

// For each GPU, why it cannot be used and what to do, or an empty string. It creates a context on each.
std::vector<std::string> reasons_against(std::span<const gpu::DeviceInfo> gpus);

struct GpuChoice {
    std::vector<gpu::DeviceInfo> usable;
    std::vector<std::string> passed_over;  // a line for each GPU that was tried in vain, or for the driver
    std::string why_none;
};

// The first `most` GPUs of the inventory that can be used. Those after them are left alone.
GpuChoice usable_gpus(const gpu::Inventory& inventory, std::size_t most = SIZE_MAX);

}  // namespace isoforge
