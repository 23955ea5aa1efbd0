#include "cuda/hunt/probe_kernel.hpp"
#include "cuda/runtime/launch.hpp"
#include "cuda/search/warp.cuh"

namespace isoforge::hunt {
namespace {

using Lanes = search::Warp<Suspect>;

__global__ void __maxnreg__(search::warp_registers)
    probe_kernel(const __grid_constant__ Tables tables, Lanes::Sink found) {
    Probe<Lanes>(tables, blockIdx.x, blockIdx.y * Lanes::count, found).run();
}

}  // namespace

void launch_probes(const Tables& tables, unsigned windows, Suspect* suspects, unsigned long long* count,
                   std::size_t capacity, cudaStream_t stream) {
    gpu::launch(probe_kernel, {dim3(windows, tables.v_count / Lanes::count), Lanes::count, stream}, tables,
                {suspects, count, capacity});
}

}  // namespace isoforge::hunt
