#include "tools/cli/support/backend.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace isoforge::cli {
namespace {

std::vector<gpu::DeviceInfo> announced(Backend backend, const GpuChoice& choice) {
    if (backend == Backend::cuda && choice.usable.empty()) {
        throw std::runtime_error("--backend cuda needs a GPU (" + choice.why_none + "); use --backend cpu");
    }
    for (const std::string& line : choice.passed_over) fmt::print(stderr, "isoforge: {}\n", line);
    return choice.usable;
}

}  // namespace

void declare_backend(Options& options, Backend& target) {
    options.choice("--backend", target,
                   {{"auto", Backend::automatic}, {"cpu", Backend::cpu}, {"cuda", Backend::cuda}},
                   "Where to compute (default: auto, a GPU if there is one)");
}

std::vector<gpu::DeviceInfo> choose_gpus(Backend backend, std::size_t most) {
    if (backend == Backend::cpu) return {};
    return announced(backend, usable_gpus(gpu_inventory(), most));
}

std::vector<gpu::DeviceInfo> choose_share_of_gpus(Backend backend, const gpu::Inventory& all,
                                                  const std::vector<std::size_t>& own, std::size_t rank) {
    gpu::Inventory share = all;
    share.devices.clear();
    for (const std::size_t index : own) share.devices.push_back(all.devices[index]);
    const GpuChoice choice = usable_gpus(share);
    if (backend != Backend::cuda || !choice.usable.empty()) return announced(backend, choice);

    share.devices.clear();
    for (std::size_t i = 0; i < all.devices.size(); ++i)
        share.devices.push_back(all.devices[(rank + i) % all.devices.size()]);
    return announced(backend, usable_gpus(share, 1));
}

}  // namespace isoforge::cli
