#include "cuda/batch/cuda_device.hpp"

#include <isoforge/device.h>

#include <cstdio>

#include "cuda/runtime/probe.hpp"
#include "host/library/field/boundary.hpp"

namespace isoforge::gpu {

isoforge::Error translate(const Error& error) {
    switch (error.code()) {
        case cudaErrorInsufficientDriver:
        case cudaErrorSystemDriverMismatch:
        case cudaErrorCompatNotSupportedOnDevice:
        case cudaErrorStubLibrary: return isoforge::Error(ISOFORGE_NO_DRIVER);
        case cudaErrorMemoryAllocation: return isoforge::Error(ISOFORGE_DEVICE_OUT_OF_MEMORY);
        case cudaErrorInitializationError:
            return {
                ISOFORGE_DEVICE_FAILED,
                std::string(error.what()) + "; a process cannot use CUDA if it was forked from one that had"};
        default: return {ISOFORGE_DEVICE_FAILED, error.what()};
    }
}

const void* CudaDevice::compiled_kernel(const KernelSource& source) {
    const std::lock_guard lock(compiling_);
    if (const auto known = kernels_.find(source); known != kernels_.end()) return known->second.kernel;

    const CompiledKernel compiled = compile_kernel(source, info_);
    Loaded loaded;
    run([&] {
        cudaLibrary_t library = nullptr;
        ISOFORGE_CUDA_CHECK(
            cudaLibraryLoadData(&library, compiled.image.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
        loaded.library.reset(library);
        ISOFORGE_CUDA_CHECK(cudaLibraryGetKernel(&loaded.kernel, library, compiled.symbol.c_str()));
        // Loading is lazy. This makes a driver that cannot take the code say so here, and not at a launch.
        cudaFuncAttributes attributes{};
        ISOFORGE_CUDA_CHECK(cudaFuncGetAttributes(&attributes, loaded.kernel));
    });
    return kernels_.emplace(source, std::move(loaded)).first->second.kernel;
}

bool CudaDevice::has_compiled(const KernelSource& source) {
    const std::lock_guard lock(compiling_);
    return kernels_.contains(source);
}

bool CudaDevice::is_repaid(const KernelSource& source, const CompileLedger& opening, double products) {
    const std::lock_guard lock(compiling_);
    return ledgers_.try_emplace(source, opening).first->second.repaid_by(products);
}

namespace {

std::uint32_t count_devices() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorNoDevice) return 0;
    if (status != cudaSuccess) {
        const isoforge::Error error = translate(Error(status, "cudaGetDeviceCount", __FILE__, __LINE__));
        throw isoforge::Error(error.status(), visible_devices().why_none);
    }
    return static_cast<std::uint32_t>(count);
}

DeviceInfo usable_device(std::uint32_t ordinal) {
    if (ordinal >= count_devices()) throw isoforge::Error(ISOFORGE_NO_SUCH_DEVICE);
    DeviceInfo device;
    try {
        device = visible_devices().devices.at(ordinal);
    } catch (const std::invalid_argument& error) {
        throw isoforge::Error(ISOFORGE_INVALID_OPTION, error.what());
    } catch (const Error& error) {
        throw translate(error);
    }
    if (const std::string reason = why_unusable(device); !reason.empty())
        throw isoforge::Error(ISOFORGE_DEVICE_FAILED, device.name + " cannot be used: " + reason);
    return device;
}

}  // namespace
}  // namespace isoforge::gpu

using isoforge::core::guard;
using isoforge::core::require_pointers;
using isoforge::gpu::CudaDevice;

isoforge_status isoforge_device_count(uint32_t* count) {
    return guard([&] {
        require_pointers(count);
        *count = 0;
        *count = isoforge::gpu::count_devices();
    });
}

isoforge_status isoforge_device_check(char* reason, size_t size, uint32_t ordinal) {
    return guard([&] {
        if (size > 0) require_pointers(reason);
        std::snprintf(reason, size, "%s", "");
        try {
            static_cast<void>(isoforge::gpu::usable_device(ordinal));
        } catch (const isoforge::Error& error) {
            std::snprintf(reason, size, "%s", error.what());
            throw;
        }
    });
}

isoforge_status isoforge_device_open(isoforge_device** device, uint32_t ordinal) {
    return guard([&] {
        require_pointers(device);
        *device = nullptr;
        *device = new CudaDevice(isoforge::gpu::usable_device(ordinal));
    });
}

void isoforge_device_close(isoforge_device* device) { delete static_cast<CudaDevice*>(device); }

const char* isoforge_device_name(const isoforge_device* device) {
    return static_cast<const CudaDevice*>(device)->info().name.c_str();
}
