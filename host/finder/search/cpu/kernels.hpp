#pragma once

#include "host/finder/search/kernel/walk.hpp"

namespace isoforge::search {

class SuspectSink {
public:
    virtual void add(Suspect suspect) = 0;

protected:
    ~SuspectSink() = default;
};

// The search kernels for one instruction set.
struct CpuKernels {
    using Kernel = void (*)(const Tables& tables, SweepTask task, std::uint32_t* stack, SuspectSink& sink);

    const char* name;
    unsigned lanes;
    Kernel (*select)(Method method, unsigned word_bits);
};

extern const CpuKernels portable_kernels;
#ifdef __x86_64__
extern const CpuKernels avx2_kernels, avx512_kernels;
#endif

}  // namespace isoforge::search
