#pragma once

#include "host/finder/search/cpu/kernels.hpp"
#include "host/finder/search/cpu/lanes.hpp"
#include "host/finder/search/kernel/dispatch.hpp"

namespace isoforge::search {

template <class Test>
struct CpuKernel {
    [[gnu::flatten]] static void entry(const Tables& tables, SweepTask task, std::uint32_t* stack,
                                       SuspectSink& sink) {
        Test(tables, task, sink).run(stack);
    }
};

template <class Arithmetic>
constexpr CpuKernels kernels_of(const char* name) {
    return {name, Arithmetic::count, select_kernel<CpuKernel, CpuLanes<Arithmetic, SuspectSink&>>};
}

}  // namespace isoforge::search
