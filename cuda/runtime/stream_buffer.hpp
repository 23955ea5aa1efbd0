#pragma once

#include <bit>
#include <cstdint>
#include <memory>

#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {

// Device memory that grows as it is needed, in the order of a stream, and so without waiting for its work. It
// comes from the device's pool, which holds whatever other stream-ordered memory has just been freed.
class StreamBuffer {
public:
    // Loses the contents if it grows, and says whether it did.
    bool reserve(std::size_t bytes, cudaStream_t stream) {
        if (data_ && bytes <= size_) return false;
        data_.reset();
        size_ = std::bit_ceil(bytes);
        void* memory = nullptr;
        ISOFORGE_CUDA_CHECK(cudaMallocAsync(&memory, size_, stream));
        data_ = {static_cast<std::uint8_t*>(memory), Release{stream}};
        return true;
    }
    std::uint8_t* data() const { return data_.get(); }

private:
    struct Release {
        cudaStream_t stream;
        void operator()(std::uint8_t* memory) const { cudaFreeAsync(memory, stream); }
    };
    std::unique_ptr<std::uint8_t, Release> data_{nullptr, Release{}};
    std::size_t size_ = 0;
};

}  // namespace isoforge::gpu
