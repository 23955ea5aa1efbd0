// The two arithmetic kernels. nvcc compiles them for general primes, and NVRTC for the shape of one.
#pragma once

#include "cuda/batch/device/group_field.cuh"
#include "cuda/batch/device/quadratic.cuh"
#include "cuda/batch/device/thread_field.cuh"

namespace isoforge::gpu {

// Products, squares, powers and conversions all run here, so that each size is compiled only once.
template <class Field>
__global__ void __launch_bounds__(block_threads) products(const __grid_constant__ ProductArguments job) {
    const Count tile = own_tile();
    if (tile >= job.tiles) return;
    const Field field(job.modulus);
    typename Field::Element x;
    load(x, job.in, tile);
#pragma unroll 1
    for (int s = 0; s < job.step_count; ++s) {
        const KernelStep step = job.steps[s];
#pragma unroll 1
        for (unsigned i = 0; i < step.squarings; ++i) x = field.square(x);
#pragma unroll 1
        for (unsigned i = 0; i < step.products; ++i) {
            typename Field::Element factor;
            load(factor, step.factors, tile * job.factor_stride);
            x = field.multiply(x, factor);
        }
    }
    store(job.out, tile, field.tighten(x));
}

template <class Field>
__global__ void __launch_bounds__(block_threads) sums(const __grid_constant__ SumArguments job) {
    const Count tile = own_tile();
    if (tile >= job.tiles) return;
    const Field field(job.modulus);
    typename Field::Element a;
    typename Field::Element b;
    load(a, job.a, tile);
    load(b, job.b, tile);
    store(job.out, tile, job.subtract ? field.subtract(a, b) : field.add(a, b));
}

}  // namespace isoforge::gpu
