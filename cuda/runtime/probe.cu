#include "cuda/runtime/probe.hpp"

#include <future>

namespace isoforge::gpu {
namespace {

// It is compiled for the same architectures as every other kernel.
__global__ void sample_kernel() {}

cudaError_t load_sample_kernel(int ordinal) {
    if (const cudaError_t status = cudaSetDevice(ordinal); status != cudaSuccess) return status;
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, sample_kernel);
}

std::string explain(cudaError_t status, int capability) {
    const std::string sm = std::to_string(capability);
    const std::string rebuild = "rebuild in a new folder with CUDAARCHS=" + sm;
    switch (status) {
        case cudaErrorNoKernelImageForDevice:
        case cudaErrorInvalidDeviceFunction:
            if (capability < 70) return "sm_" + sm + " is too old for our kernels; use a GPU from Turing on";
            return "this build has no code for sm_" + sm + "; " + rebuild +
                   (capability < 75 ? " and CUDA 12" : "");
        case cudaErrorUnsupportedPtxVersion:
            return "the driver is too old for this build's PTX; update it to one for CUDA " +
                   runtime_version() + ", or " + rebuild;
        case cudaErrorJitCompilerNotFound:
        case cudaErrorJitCompilationDisabled:
            return "the driver's PTX compiler is missing or turned off; restore it, or " + rebuild;
        case cudaErrorDevicesUnavailable:
            return "another process holds it in exclusive mode, or computing on it is prohibited; wait, or "
                   "choose another with CUDA_VISIBLE_DEVICES";
        case cudaErrorMemoryAllocation:
            return "its memory is full; free some, or choose another with CUDA_VISIBLE_DEVICES";
        default: return std::string(cudaGetErrorString(status)) + "; see what nvidia-smi says of it";
    }
}

}  // namespace

std::string why_unusable(const DeviceInfo& device) {
    const cudaError_t status = std::async(std::launch::async, load_sample_kernel, device.ordinal).get();
    return status == cudaSuccess ? "" : explain(status, device.capability);
}

}  // namespace isoforge::gpu
