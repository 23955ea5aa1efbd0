#include "cuda/batch/device/kernels.cuh"
#include "cuda/batch/probes/pmns_field.cuh"
#include "cuda/batch/probes/probes.hpp"

namespace isoforge::gpu {
namespace {

// Eight sums in turn, each multiplying another's low word, so that the compiler can neither fold nor hoist
// them.
__global__ void __launch_bounds__(block_threads) bare_products(Word* out, Word factor, int rounds) {
    constexpr int sums = 8;
    Word low[sums];
    Word high[sums];
#pragma unroll
    for (int i = 0; i < sums; ++i) high[i] = low[i] = (threadIdx.x + i) * factor;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < bare_products_a_round; ++i) {
            Carry().multiply_add(low[i % sums], high[i % sums], low[(i + 3) % sums], factor);
        }
    }
    Word all = 0;
#pragma unroll
    for (int i = 0; i < sums; ++i) all ^= low[i] ^ high[i];
    out[blockIdx.x * block_threads + threadIdx.x] = all;
}

}  // namespace

const void* bare_products_kernel() { return reinterpret_cast<const void*>(bare_products); }
const void* pmns_p503_kernel() {
    return reinterpret_cast<const void*>(run_program<PmnsThreadField<3, pmns_words, 4, 2>>);
}
const void* pmns_p736_kernel() {
    return reinterpret_cast<const void*>(run_program<PmnsThreadField<4, pmns_words, 8, 2>>);
}

}  // namespace isoforge::gpu
