#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "cuda/runtime/buffer.hpp"
#include "cuda/runtime/stream.hpp"

namespace isoforge::search {

// An array on the current device that only grows. Copies go through a pinned twin, since those from or to
// pageable memory spin until they end. The stream must be waited for between two copies.
template <class T>
class DeviceArray {
public:
    T* data() const { return device_.data(); }

    // Does not keep the contents.
    T* reserve(std::size_t size) { return grown(device_, size); }

    T* upload(std::span<const T> values, const gpu::Stream& stream) {
        std::ranges::copy(values, grown(host_, values.size()));
        ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(reserve(values.size()), host_.data(), values.size_bytes(),
                                            cudaMemcpyHostToDevice, stream.get()));
        return data();
    }

    // The values are there once the stream has been waited for, and last until the next copy.
    std::span<const T> download(std::size_t first, std::size_t count, const gpu::Stream& stream) {
        ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(grown(host_, count), data() + first, count * sizeof(T),
                                            cudaMemcpyDeviceToHost, stream.get()));
        return {host_.data(), count};
    }

    // Waits for the stream.
    T read(std::size_t index, const gpu::Stream& stream) {
        const std::span<const T> value = download(index, 1, stream);
        stream.synchronize();
        return value.front();
    }

    T* zeroed(std::size_t size, const gpu::Stream& stream) {
        ISOFORGE_CUDA_CHECK(cudaMemsetAsync(reserve(size), 0, size * sizeof(T), stream.get()));
        return data();
    }

private:
    template <class Buffer>
    static T* grown(Buffer& buffer, std::size_t size) {
        if (size > buffer.size()) buffer = Buffer(std::bit_ceil(size));
        return buffer.data();
    }

    gpu::DeviceBuffer<T> device_;
    gpu::PinnedBuffer<T> host_;
};

}  // namespace isoforge::search
