#include "cuda/hunt/probe_kernel.hpp"
#include "cuda/runtime/launch.hpp"
#include "cuda/search/warp.cuh"
#include "host/finder/hunt/fraction_kernel.hpp"

namespace isoforge::hunt {
namespace {

using Sink = search::SuspectBuffer<ProbeSuspect>;

template <unsigned block_warps>
struct FractionWarp : search::Warp<ProbeSuspect, block_warps>, OneLane {
    using OneLane::look_up;
    using OneLane::Real;
    using OneLane::Word;
    static constexpr unsigned depth = 4;

    __device__ static unsigned leading_zeros(std::uint64_t x) { return __clzll(static_cast<long long>(x)); }

    // An index that is not constant would move the words from registers to memory.
    template <std::size_t size>
    __device__ static Word pick(const std::array<Word, size>& words, unsigned index, unsigned /*lane*/) {
        Word word = words[0];
        ISOFORGE_UNROLL
        for (unsigned i = 1; i < size; ++i) word = index == i ? words[i] : word;
        return word;
    }
};

template <unsigned block_warps, bool by_fractions>
__global__ void __maxnreg__(search::warp_registers)
    probe_kernel(const __grid_constant__ ProbeTables tables, Sink found) {
    using Lanes = search::Warp<ProbeSuspect, block_warps>;
    const unsigned first_v = (blockIdx.y * blockDim.y + Lanes::index_in_block()) * Lanes::count;
    using Kernel = std::conditional_t<by_fractions, FractionProbe<FractionWarp<block_warps>>, Probe<Lanes>>;
    if (first_v < tables.v_count) Kernel(tables, blockIdx.x, first_v, found).run();
}

constexpr unsigned most_block_warps = 4;

auto kernel_for(const ProbeTables& tables, unsigned block_warps) {
    if (tables.by_fractions())
        return block_warps == 1 ? probe_kernel<1, true> : probe_kernel<most_block_warps, true>;
    return block_warps == 1 ? probe_kernel<1, false> : probe_kernel<most_block_warps, false>;
}

}  // namespace

unsigned best_probe_block_warps(const ProbeTables& tables) {
    return std::ranges::max({1U, 2U, most_block_warps}, {}, [&](unsigned warps) {
        return gpu::resident_warps(reinterpret_cast<const void*>(kernel_for(tables, warps)), warps);
    });
}

void launch_probes(const ProbeTables& tables, unsigned windows, unsigned block_warps, ProbeSuspect* suspects,
                   unsigned long long* count, std::size_t capacity, cudaStream_t stream) {
    const unsigned warps = tables.v_count / search::warp_lanes;
    const dim3 blocks(windows, (warps + block_warps - 1) / block_warps);
    gpu::launch(kernel_for(tables, block_warps), {blocks, dim3(search::warp_lanes, block_warps), stream},
                tables, {suspects, count, capacity});
}

}  // namespace isoforge::hunt
