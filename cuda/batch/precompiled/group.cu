#include "cuda/batch/precompiled/sizes.cuh"

namespace isoforge::gpu {

KernelSet group_kernels(int words) {
    return kernels_among<InAGroup, least_group_share, most_group_share>(words);
}

}  // namespace isoforge::gpu
