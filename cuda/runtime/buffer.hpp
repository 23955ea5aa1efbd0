#pragma once

#include <cstddef>
#include <memory>

#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {

// An uninitialised array that CUDA allocates and frees.
template <class T, cudaError_t (*allocate)(void**, std::size_t), cudaError_t (*release)(void*)>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : size_(size) {
        void* memory = nullptr;
        if (size > 0) ISOFORGE_CUDA_CHECK(allocate(&memory, size * sizeof(T)));
        data_.reset(static_cast<T*>(memory));
    }
    T* data() const { return data_.get(); }
    std::size_t size() const { return data_ ? size_ : 0; }

private:
    struct Release {
        void operator()(T* memory) const { release(memory); }
    };
    std::unique_ptr<T, Release> data_;
    std::size_t size_ = 0;
};

template <class T>
using DeviceBuffer = Buffer<T, cudaMalloc, cudaFree>;

template <class T>
using PinnedBuffer = Buffer<T, cudaMallocHost, cudaFreeHost>;

}  // namespace isoforge::gpu
