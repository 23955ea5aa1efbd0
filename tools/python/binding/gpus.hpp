#pragma once

#include <stdexcept>

#include "cuda/runtime/devices.hpp"

namespace isoforge::python {

// The GPUs for a back end: "cpu", "cuda" or "auto". Throws if that is "cuda" and there is none.
inline std::vector<gpu::DeviceInfo> gpus_for(const std::string& backend) {
    if (backend == "cpu") return {};
#ifdef ISOFORGE_HAS_CUDA
    const gpu::Inventory inventory = gpu::visible_devices();
#else
    const gpu::Inventory inventory{{}, "this build has no CUDA back end"};
#endif
    if (backend == "cuda" && inventory.devices.empty()) {
        throw std::runtime_error("backend='cuda' needs a GPU (" + inventory.why_none +
                                 "); use backend='cpu'");
    }
    return inventory.devices;
}

}  // namespace isoforge::python
