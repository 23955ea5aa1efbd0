#pragma once

#include <memory>

#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {

// A point in a stream of the current device. One that was never recorded has already passed.
class Event {
public:
    Event() {
        cudaEvent_t created = nullptr;
        ISOFORGE_CUDA_CHECK(
            cudaEventCreateWithFlags(&created, cudaEventDisableTiming | cudaEventBlockingSync));
        handle_.reset(created);
    }
    void record(cudaStream_t stream) const { ISOFORGE_CUDA_CHECK(cudaEventRecord(handle_.get(), stream)); }
    void synchronize() const { ISOFORGE_CUDA_CHECK(cudaEventSynchronize(handle_.get())); }

    // The thread sleeps, where cudaStreamSynchronize() would spin.
    void wait_for(cudaStream_t stream) const {
        record(stream);
        synchronize();
    }

    // Later work in `later` waits for all the work so far in `earlier`.
    void order(cudaStream_t earlier, cudaStream_t later) const {
        record(earlier);
        ISOFORGE_CUDA_CHECK(cudaStreamWaitEvent(later, handle_.get()));
    }

private:
    struct Destroy {
        void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
    };
    std::unique_ptr<CUevent_st, Destroy> handle_;
};

}  // namespace isoforge::gpu
