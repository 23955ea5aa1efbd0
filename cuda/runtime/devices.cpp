#include "cuda/runtime/devices.hpp"

#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {

Inventory visible_devices() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) return {{}, "no NVIDIA driver, or one too old for this build"};
    if (status != cudaSuccess) return {{}, cudaGetErrorString(status)};

    Inventory inventory;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        cudaDeviceProp device{};
        ISOFORGE_CUDA_CHECK(cudaGetDeviceProperties(&device, ordinal));
        inventory.devices.push_back({ordinal, device.name, 10 * device.major + device.minor,
                                     device.multiProcessorCount, device.totalGlobalMem});
    }
    return inventory;
}

DeviceScope::DeviceScope(int ordinal) {
    ISOFORGE_CUDA_CHECK(cudaGetDevice(&previous_));
    ISOFORGE_CUDA_CHECK(cudaSetDevice(ordinal));
}

// Setting a device that the thread never used fails if another process holds it. That is no error of the
// caller's.
DeviceScope::~DeviceScope() {
    if (cudaSetDevice(previous_) != cudaSuccess) cudaGetLastError();
}

}  // namespace isoforge::gpu
