#pragma once

#include "cuda/batch/device/kernels.cuh"
#include "cuda/batch/precompiled/kernel_set.hpp"

namespace isoforge::gpu {

// Compiles every even size from `least` to `most`, and picks one.
template <template <int> class Field, int least, int most>
KernelSet kernels_among(int words) {
    if constexpr (least < most) {
        if (words > least) return kernels_among<Field, least + 2, most>(words);
    }
    return {reinterpret_cast<const void*>(run_program<Field<least>>),
            reinterpret_cast<const void*>(run_program<Quadratic<Field<least>>>)};
}

template <int words>
using InOneThread = ThreadField<words>;

template <int words>
using InAGroup = GroupField<words>;

}  // namespace isoforge::gpu
