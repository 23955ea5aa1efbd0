#pragma once

#include <vector>

#include "tools/cli/support/options.hpp"
#include "tools/engines/gpus.hpp"

namespace isoforge::cli {

enum class Backend { automatic, cpu, cuda };

// --backend.
void declare_backend(Options& options, Backend& target);

// The first `most` GPUs that can be used, none meaning the CPU. Each that is passed over gets a line on
// standard error. Throws for Backend::cuda if none is left.
std::vector<gpu::DeviceInfo> choose_gpus(Backend backend, std::size_t most = SIZE_MAX);

// Likewise for one of several ranks on a node, which tries only the GPUs at the indices `own`: trying a GPU
// takes some of its memory, or all of it in exclusive mode. Under Backend::cuda, a rank that has none shares
// another's.
std::vector<gpu::DeviceInfo> choose_share_of_gpus(Backend backend, const gpu::Inventory& all,
                                                  const std::vector<std::size_t>& own, std::size_t rank);

}  // namespace isoforge::cli
