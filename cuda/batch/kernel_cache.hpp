// Compiled kernels on disk, in $ISOFORGE_CACHE, or else in isoforge/ under $XDG_CACHE_HOME or ~/.cache. The
// cache only saves time: a file that is missing, damaged or cannot be written is compiled again.
#pragma once

#include <optional>

#include "cuda/batch/runtime_compiler.hpp"

namespace isoforge::gpu {

// The key is all that the kernel was made from.
[[nodiscard]] std::optional<CompiledKernel> read_cached_kernel(const std::string& key);
void write_cached_kernel(const std::string& key, const CompiledKernel& kernel);

}  // namespace isoforge::gpu
