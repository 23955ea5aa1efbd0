#pragma once

#include <memory>

#include "cuda/runtime/event.hpp"

namespace isoforge::gpu {

// A stream on the current device, which does not wait for the default stream.
class Stream {
public:
    Stream() {
        cudaStream_t created = nullptr;
        ISOFORGE_CUDA_CHECK(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking));
        handle_.reset(created);
    }
    cudaStream_t get() const { return handle_.get(); }
    void synchronize() const { end_.wait_for(get()); }

private:
    struct Destroy {
        void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
    };
    std::unique_ptr<CUstream_st, Destroy> handle_;
    Event end_;
};

}  // namespace isoforge::gpu
