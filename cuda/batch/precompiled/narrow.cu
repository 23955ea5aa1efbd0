#include "cuda/batch/precompiled/sizes.cuh"

namespace isoforge::gpu {

KernelSet narrow_kernels(int words) { return kernels_among<InOneThread, 2, max_narrow_words>(words); }

}  // namespace isoforge::gpu
