#include "cuda/batch/precompiled/sizes.cuh"

namespace isoforge::gpu {

KernelSet wide_kernels(int words) {
    return kernels_among<InOneThread, max_narrow_words + 2, max_thread_words>(words);
}

}  // namespace isoforge::gpu
