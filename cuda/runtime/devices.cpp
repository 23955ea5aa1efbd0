#include "cuda/runtime/devices.hpp"

#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {
namespace {

std::string uuid_text(const cudaUUID_t& uuid) {
    std::string text = "GPU";
    for (int i = 0; i < 16; ++i) {
        if (i == 0 || (i >= 4 && i <= 10 && i % 2 == 0)) text += '-';
        for (const int shift : {4, 0}) text += "0123456789abcdef"[uuid.bytes[i] >> shift & 15];
    }
    return text;
}

}  // namespace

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
                                     device.multiProcessorCount, device.totalGlobalMem,
                                     uuid_text(device.uuid)});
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
