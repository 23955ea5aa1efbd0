#include "tools/engines/gpus.hpp"

#include <fmt/format.h>

#include <future>

#include "cuda/runtime/probe.hpp"

namespace isoforge {

#ifdef ISOFORGE_HAS_CUDA
gpu::Inventory gpu_inventory() { return gpu::visible_devices(); }

// A context takes a good part of a second, so they are created side by side.
std::vector<std::string> reasons_against(std::span<const gpu::DeviceInfo> gpus) {
    std::vector<std::future<std::string>> probes;
    for (const gpu::DeviceInfo& device : gpus)
        probes.push_back(std::async(std::launch::async, gpu::why_unusable, device));
    std::vector<std::string> reasons(gpus.size());
    std::ranges::transform(probes, reasons.begin(), [](auto& probe) { return probe.get(); });
    return reasons;
}
#else
gpu::Inventory gpu_inventory() { return {{}, "this build has no CUDA back end"}; }

std::vector<std::string> reasons_against(std::span<const gpu::DeviceInfo> gpus) {
    return {gpus.size(), gpu_inventory().why_none};
}
#endif

GpuChoice usable_gpus(const gpu::Inventory& inventory, std::size_t most) {
    GpuChoice choice{{}, {}, inventory.why_none};
    if (inventory.is_driver_at_fault)
        choice.passed_over.push_back("no GPU can be used: " + inventory.why_none);
    for (std::span rest(inventory.devices); !rest.empty() && choice.usable.size() < most;) {
        for (const std::string& reason :
             reasons_against(rest.first(std::min(rest.size(), most - choice.usable.size())))) {
            const gpu::DeviceInfo& device = rest.front();
            rest = rest.subspan(1);
            if (reason.empty()) {
                choice.usable.push_back(device);
            } else {
                choice.passed_over.push_back(
                    fmt::format("GPU {}, {}, cannot be used: {}", device.ordinal, device.name, reason));
            }
        }
    }
    if (choice.usable.empty() && !inventory.devices.empty())
        choice.why_none = fmt::format("{}", fmt::join(choice.passed_over, ". "));
    return choice;
}

}  // namespace isoforge
