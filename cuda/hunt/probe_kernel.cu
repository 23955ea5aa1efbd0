#include "cuda/hunt/probe_kernel.hpp"
#include "cuda/runtime/launch.hpp"
#include "cuda/search/warp.cuh"

namespace isoforge::hunt {
namespace {

using Sink = search::SuspectBuffer<ProbeSuspect>;

template <unsigned block_warps>
__global__ void __maxnreg__(search::warp_registers)
    probe_kernel(const __grid_constant__ ProbeTables tables, Sink found) {
    using Lanes = search::Warp<ProbeSuspect, block_warps>;
    const unsigned first_v = (blockIdx.y * blockDim.y + Lanes::index_in_block()) * Lanes::count;
    if (first_v < tables.v_count) Probe<Lanes>(tables, blockIdx.x, first_v, found).run();
}

constexpr unsigned most_block_warps = 4;

auto kernel_for(unsigned block_warps) {
    return block_warps == 1 ? probe_kernel<1> : probe_kernel<most_block_warps>;
}

}  // namespace

unsigned best_probe_block_warps() {
    return std::ranges::max({1U, 2U, most_block_warps}, {}, [](unsigned warps) {
        return gpu::resident_warps(reinterpret_cast<const void*>(kernel_for(warps)), warps);
    });
}

void launch_probes(const ProbeTables& tables, unsigned windows, unsigned block_warps, ProbeSuspect* suspects,
                   unsigned long long* count, std::size_t capacity, cudaStream_t stream) {
    const unsigned warps = tables.v_count / search::warp_lanes;
    const dim3 blocks(windows, (warps + block_warps - 1) / block_warps);
    gpu::launch(kernel_for(block_warps), {blocks, dim3(search::warp_lanes, block_warps), stream}, tables,
                {suspects, count, capacity});
}

}  // namespace isoforge::hunt
