#pragma once

#include <isoforge/device.hpp>
#include <stdexcept>

#include "cuda/runtime/devices.hpp"
#include "host/library/batch/engine.hpp"

namespace isoforge::cli {

// Opens one of the GPUs from choose_gpus(), of which a build without CUDA has none.
inline std::shared_ptr<core::Device> open_gpu([[maybe_unused]] const gpu::DeviceInfo& gpu) {
#ifdef ISOFORGE_HAS_CUDA
    return std::static_pointer_cast<core::Device>(open_device(gpu.ordinal));
#else
    throw std::logic_error("this build has no CUDA back end");
#endif
}

}  // namespace isoforge::cli
