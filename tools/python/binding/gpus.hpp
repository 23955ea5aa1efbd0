#pragma once

#include <stdexcept>

#include "tools/engines/engines.hpp"

namespace isoforge::python {

// The GPUs for a back end: "cpu", "cuda" or "auto". Throws if that is "cuda" and there is none.
inline std::vector<gpu::DeviceInfo> gpus_for(const std::string& backend) {
    if (backend == "cpu") return {};
    const gpu::Inventory inventory = gpu_inventory();
    if (backend == "cuda" && inventory.devices.empty()) {
        throw std::runtime_error("backend='cuda' needs a GPU (" + inventory.why_none +
                                 "); use backend='cpu'");
    }
    return inventory.devices;
}

}  // namespace isoforge::python
