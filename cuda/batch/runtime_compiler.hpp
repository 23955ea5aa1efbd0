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

// `name` is an instance of a template in device/kernels.cuh. Throws isoforge::Error.
[[nodiscard]] CompiledKernel compile_kernel(const std::string& name, const DeviceInfo& device);

// As "13.0", or empty where NVRTC cannot be loaded.
[[nodiscard]] std::string runtime_compiler_version();

struct Source {
    const char* path;
    const char* text;
};

// The build writes this, from embedded_sources.cpp.in.
[[nodiscard]] std::span<const Source> embedded_sources();

}  // namespace isoforge::gpu
