#include "cuda/runtime/launch.hpp"
#include "cuda/search/kernels.hpp"
#include "cuda/search/warp.cuh"
#include "host/finder/search/kernel/dispatch.hpp"

namespace isoforge::search {
namespace {

using Lanes = Warp<Suspect>;
static_assert(Lanes::count == warp_lanes);

__device__ SweepTask find_task(TaskList tasks, std::uint64_t number) {
    unsigned head = 0;
    for (unsigned span = tasks.heads; span > 1; span -= span / 2) {
        if (tasks.first_task[head + span / 2] <= number) head += span / 2;
    }
    return {head, static_cast<unsigned>(number - tasks.first_task[head])};
}

template <class Test>
__global__ void __maxnreg__(warp_registers)
    search_kernel(const __grid_constant__ Tables tables, TaskList tasks, std::uint64_t first_task,
                  Lanes::Sink found) {
    extern __shared__ std::uint32_t stack[];
    Test(tables, find_task(tasks, first_task + blockIdx.x), found).run(stack);
}

template <class Test>
struct Kernel {
    static constexpr auto entry = search_kernel<Test>;
};

}  // namespace

void launch_search(const Tables& tables, const SearchLaunch& launch, cudaStream_t stream) {
    const auto kernel = select_kernel<Kernel, Lanes>(launch.method, launch.word_bits);
    const std::size_t stack_bytes = tables.slots * warp_slot_bytes(tables.words);
    gpu::launch(kernel, {launch.task_count, Lanes::count, stream, stack_bytes}, tables, launch.tasks,
                launch.first_task, {launch.suspects, launch.suspect_count, launch.capacity});
}

unsigned resident_search_warps(Method method, unsigned word_bits, std::size_t stack_bytes) {
    if (stack_bytes > most_stack_bytes) return 0;
    const auto kernel = select_kernel<Kernel, Lanes>(method, word_bits);
    return gpu::resident_warps(reinterpret_cast<const void*>(kernel), 1, stack_bytes);
}

}  // namespace isoforge::search
