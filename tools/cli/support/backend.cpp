#include "tools/cli/support/backend.hpp"

#include <stdexcept>

#include "tools/engines/engines.hpp"

namespace isoforge::cli {

void declare_backend(Options& options, Backend& target) {
    options.choice("--backend", target,
                   {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"cuda", Backend::cuda}},
                   "Where to compute (default: auto, a GPU if there is one)");
}

std::vector<gpu::DeviceInfo> choose_gpus(Backend backend) {
    if (backend == Backend::cpu) return {};
    const auto [devices, why_none] = gpu_inventory();
    if (backend == Backend::cuda && devices.empty()) {
        throw std::runtime_error("--backend cuda needs a GPU (" + why_none + "); use --backend cpu");
    }
    return devices;
}

}  // namespace isoforge::cli
