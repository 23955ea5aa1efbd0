#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "cuda/batch/layout_kernels.hpp"
#include "cuda/runtime/error.hpp"

namespace isoforge::gpu {
namespace {

struct IndexIfUnreduced {
    RangeCheck check;

    __host__ __device__ Count operator()(Count index) const {
        for (int i = check.width; i-- > 0;) {
            const Word word = check.values[index * check.width + i];
            const Word p = i < check.geometry.value_words() ? check.p_tile[check.geometry.position(0, i)] : 0;
            if (word != p) return word < p ? check.count : index;
        }
        return index;
    }
};

// CUB's convention: without `scratch`, only sets `bytes`.
void least_index(const RangeCheck& check, void* scratch, std::size_t& bytes, Count* result,
                 cudaStream_t stream) {
    const auto indices =
        thrust::make_transform_iterator(thrust::counting_iterator<Count>(0), IndexIfUnreduced{check});
    ISOFORGE_CUDA_CHECK(cub::DeviceReduce::Min(scratch, bytes, indices, result, check.count, stream));
}

}  // namespace

std::size_t RangeCheck::scratch_bytes() const {
    std::size_t bytes = 0;
    least_index(*this, nullptr, bytes, nullptr, nullptr);
    return sizeof(Count) + bytes;
}

Count RangeCheck::run(void* scratch, cudaStream_t stream) const {
    auto* const result = static_cast<Count*>(scratch);
    std::size_t bytes = scratch_bytes() - sizeof(Count);
    least_index(*this, result + 1, bytes, result, stream);
    Count first = 0;
    ISOFORGE_CUDA_CHECK(cudaMemcpyAsync(&first, result, sizeof first, cudaMemcpyDeviceToHost, stream));
    ISOFORGE_CUDA_CHECK(cudaStreamSynchronize(stream));
    return first;
}

}  // namespace isoforge::gpu
