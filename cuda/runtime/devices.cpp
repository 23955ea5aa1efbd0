#include "cuda/runtime/devices.hpp"

#include <cstdlib>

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

std::string version_text(int version) {
    return version == 0 ? "" : std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Inventory without_devices(cudaError_t status) {
    const std::string driver = driver_version();
    if (driver.empty() || status == cudaErrorStubLibrary) return {{}, "no NVIDIA driver"};
    const std::string error = cudaGetErrorString(status);
    if (status == cudaErrorNoDevice) return {{}, error};
    if (status == cudaErrorInsufficientDriver) {
        return {{},
                "the driver supports CUDA " + driver + ", and this build needs " + runtime_version() +
                    "; update the driver, or rebuild with an older toolkit",
                true};
    }
    return {
        {},
        error +
            "; see whether nvidia-smi works, and that this process was not forked from one that used CUDA",
        true};
}

}  // namespace

Inventory visible_devices() {
    int count = 0;
    if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess)
        return without_devices(status);

    const char* const settings = std::getenv(tuning_variable);
    Inventory inventory;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        cudaDeviceProp device{};
        ISOFORGE_CUDA_CHECK(cudaGetDeviceProperties(&device, ordinal));
        const Tuning suited = Tuning::suited_to(device.totalGlobalMem, device.maxBlocksPerMultiProcessor);
        inventory.devices.push_back({ordinal, device.name, 10 * device.major + device.minor,
                                     device.multiProcessorCount, device.totalGlobalMem,
                                     uuid_text(device.uuid), device.memoryPoolsSupported != 0,
                                     suited.with(settings != nullptr ? settings : "")});
    }
    return inventory;
}

std::string driver_version() {
    int version = 0;
    cudaDriverGetVersion(&version);
    return version_text(version);
}

std::string runtime_version() { return version_text(CUDART_VERSION); }

void make_current(int ordinal) { ISOFORGE_CUDA_CHECK(cudaSetDevice(ordinal)); }

// It fails if another process holds the device. That is no error of the caller's.
void try_to_make_current(int ordinal) noexcept {
    if (cudaSetDevice(ordinal) != cudaSuccess) cudaGetLastError();
}

DeviceScope::DeviceScope(int ordinal) {
    ISOFORGE_CUDA_CHECK(cudaGetDevice(&previous_));
    make_current(ordinal);
}

}  // namespace isoforge::gpu
