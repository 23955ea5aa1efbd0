#pragma once

#include <vector>

#include "cuda/runtime/buffer.hpp"
#include "cuda/runtime/stream.hpp"

namespace isoforge::search {

// An array on the current device that only grows.
template <class T>
class DeviceArray {
public:
    T* data() const { return buffer_.data(); }

    // Does not keep the contents.
    T* reserve(std::size_t size) {
        if (size > buffer_.size()) buffer_ = gpu::DeviceBuffer<T>(2 * size);
        return data();
    }

    T* upload(const std::vector<T>& values, const gpu::Stream& stream) {
        ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(reserve(values.size()), values.data(), values.size() * sizeof(T),
                                            cudaMemcpyHostToDevice, stream.get()));
        return data();
    }

private:
    gpu::DeviceBuffer<T> buffer_;
};

// Waits for the stream first: a copy to pageable memory would hold up the other threads' calls meanwhile.
template <class T>
std::vector<T> download(const T* source, std::size_t count, const gpu::Stream& stream) {
    std::vector<T> values(count);
    stream.synchronize();
    ISOFORGE_CUDA_CHECK(
        cudaMemcpyAsync(values.data(), source, count * sizeof(T), cudaMemcpyDeviceToHost, stream.get()));
    stream.synchronize();
    return values;
}

}  // namespace isoforge::search
