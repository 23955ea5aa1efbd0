#include "cuda/runtime/memory_pool.hpp"

#include <cstdint>

namespace isoforge::gpu {

MemoryPool::MemoryPool(const DeviceInfo& device) {
    if (!device.has_memory_pools) return;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device.ordinal;
    cudaMemPool_t created = nullptr;
    ISOFORGE_CUDA_CHECK(cudaMemPoolCreate(&created, &properties));
    handle_.reset(created);

    // At the default of zero, each wait would unmap what is free, and the next allocation map it again.
    std::uint64_t kept = device.memory_bytes / 4;
    ISOFORGE_CUDA_CHECK(cudaMemPoolSetAttribute(created, cudaMemPoolAttrReleaseThreshold, &kept));
}

void* MemoryPool::allocate(std::size_t bytes, cudaStream_t stream) const {
    void* memory = nullptr;
    if (handle_) {
        ISOFORGE_CUDA_CHECK(cudaMallocFromPoolAsync(&memory, bytes, get(), stream));
    } else {
        ISOFORGE_CUDA_CHECK(cudaMalloc(&memory, bytes));
    }
    return memory;
}

cudaError_t MemoryPool::release(void* memory, cudaStream_t stream) const noexcept {
    return handle_ ? cudaFreeAsync(memory, stream) : cudaFree(memory);
}

void MemoryPool::trim() const {
    if (handle_) ISOFORGE_CUDA_CHECK(cudaMemPoolTrimTo(get(), 0));
}

}  // namespace isoforge::gpu
