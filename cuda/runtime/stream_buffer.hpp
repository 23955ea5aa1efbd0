#pragma once

#include <bit>
#include <cstdint>
#include <memory>

#include "cuda/runtime/memory_pool.hpp"

namespace isoforge::gpu {

// Memory from a pool that grows as it is needed, in the order of a stream.
class StreamBuffer {
public:
    // Loses the contents if it grows, and says whether it did.
    bool reserve(std::size_t bytes, const MemoryPool& pool, cudaStream_t stream) {
        if (data_ && bytes <= size_) return false;
        data_.reset();
        size_ = std::bit_ceil(bytes);
        data_ = {static_cast<std::uint8_t*>(pool.allocate(size_, stream)), Release{&pool, stream}};
        return true;
    }
    std::uint8_t* data() const { return data_.get(); }

private:
    struct Release {
        const MemoryPool* pool;
        cudaStream_t stream;
        void operator()(std::uint8_t* memory) const { static_cast<void>(pool->release(memory, stream)); }
    };
    std::unique_ptr<std::uint8_t, Release> data_{nullptr, Release{}};
    std::size_t size_ = 0;
};

}  // namespace isoforge::gpu
