#pragma once

#include <stdexcept>

#include "cuda/runtime/devices.hpp"
#include "host/library/batch/engine.hpp"

#ifdef ISOFORGE_HAS_CUDA
#include "cuda/batch/cuda_device.hpp"
#endif

namespace isoforge::cli {

// Opens one of the GPUs from choose_gpus(), of which a build without CUDA has none.
inline std::shared_ptr<core::Device> open_gpu([[maybe_unused]] const gpu::DeviceInfo& gpu) {
#ifdef ISOFORGE_HAS_CUDA
    gpu::make_current(gpu.ordinal);  // or each call would restore GPU 0, which may not be ours
    return std::make_shared<gpu::CudaDevice>(gpu);
#else
    throw std::logic_error("this build has no CUDA back end");
#endif
}

}  // namespace isoforge::cli
