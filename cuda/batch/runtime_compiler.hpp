// Compiles the headers of device/ at run time. NVRTC is loaded on first use, so nothing else needs it.
#pragma once

#include <span>
#include <string>

#include "cuda/runtime/devices.hpp"

namespace isoforge::gpu {

struct CompiledKernel {
    std::string image;  // machine code, or PTX for a GPU that NVRTC does not know
    std::string symbol;
};

struct KernelSource {
    // Of an instance of a template in device/kernels.cuh.
    KernelSource(std::string instance) : name(std::move(instance)) {}
    // Of a kernel in a text of its own. Only these are kept in the cache on disk.
    KernelSource(std::string kernel, std::string own_text)
        : name(std::move(kernel)), text(std::move(own_text)) {}

    auto operator<=>(const KernelSource&) const = default;

    std::string name;
    std::string text;
};

// Both throw isoforge::Error.
[[nodiscard]] CompiledKernel compile_kernel(const KernelSource& source, const DeviceInfo& device);
[[nodiscard]] bool is_cached(const KernelSource& source, const DeviceInfo& device);

// As "13.0", or empty where NVRTC cannot be loaded.
[[nodiscard]] std::string runtime_compiler_version();

struct Source {
    const char* path;
    const char* text;
};

// The build writes this, from embedded_sources.cpp.in.
[[nodiscard]] std::span<const Source> embedded_sources();

}  // namespace isoforge::gpu
