#pragma once

#include <memory>

#include "cuda/runtime/devices.hpp"
#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {

// Device memory in the order of a stream, and so without waiting for its work. The pool is our own, so the
// settings of the caller's stay as they are. On a GPU without pools, freeing waits for the device.
// The device must be current.
class MemoryPool {
public:
    explicit MemoryPool(const DeviceInfo& device);

    [[nodiscard]] void* allocate(std::size_t bytes, cudaStream_t stream) const;
    [[nodiscard]] cudaError_t release(void* memory, cudaStream_t stream) const noexcept;
    // Hands what is free back to the system.
    void trim() const;

    [[nodiscard]] cudaMemPool_t get() const { return handle_.get(); }

private:
    struct Destroy {
        void operator()(cudaMemPool_t pool) const { cudaMemPoolDestroy(pool); }
    };
    std::unique_ptr<CUmemPoolHandle_st, Destroy> handle_;
};

}  // namespace isoforge::gpu
