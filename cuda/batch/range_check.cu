#include <cub/block/block_reduce.cuh>

#include "cuda/batch/layout_kernels.hpp"
#include "cuda/runtime/event.hpp"
#include "cuda/runtime/launch.hpp"

namespace isoforge::gpu {
namespace {

__device__ bool is_unreduced(const RangeCheck& check, Count index) {
    for (int i = check.width; i-- > 0;) {
        const Word word = check.values[index * check.width + i];
        const Word p = i < check.geometry.value_words() ? check.p_tile[check.geometry.position(0, i)] : 0;
        if (word != p) return word > p;
    }
    return true;
}

// CUB's reduction over the whole device would take an earlier CUDA failure of the calling program for its
// own.
__global__ void find_least_unreduced(RangeCheck check, Count* least) {
    using Reduce = cub::BlockReduce<Count, block_threads>;
    __shared__ Reduce::TempStorage storage;
    const Count index = Count{blockIdx.x} * block_threads + threadIdx.x;
    const Count own = index < check.count && is_unreduced(check, index) ? index : check.count;
    // CUDA 12.8 has no cuda::minimum, and CUDA 13 no cub::Min.
    const Count first = Reduce(storage).Reduce(own, [](Count a, Count b) { return a < b ? a : b; });
    if (threadIdx.x == 0 && first < check.count) atomicMin(least, first);
}

}  // namespace

Count RangeCheck::run(Count* scratch, cudaStream_t stream) const {
    ISOFORGE_CUDA_CHECK(cudaMemsetAsync(scratch, 0xff, sizeof(Count), stream));
    const auto blocks = static_cast<unsigned>((count - 1) / block_threads + 1);
    launch(find_least_unreduced, {blocks, block_threads, stream}, *this, scratch);
    Event().wait_for(stream);  // asleep, where the copy would spin
    Count first = 0;
    ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(&first, scratch, sizeof first, cudaMemcpyDeviceToHost, stream));
    Event().wait_for(stream);
    return first;
}

}  // namespace isoforge::gpu
