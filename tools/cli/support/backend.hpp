#pragma once

#include <vector>

#include "cuda/runtime/devices.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

enum class Backend { automatic, cpu, cuda };

// --backend.
void declare_backend(Options& options, Backend& target);

// The GPUs to use, none meaning the CPU. Throws for Backend::cuda without a GPU.
std::vector<gpu::DeviceInfo> choose_gpus(Backend backend);

}  // namespace isoforge::cli
