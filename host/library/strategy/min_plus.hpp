#pragma once

#include <limits>

namespace isoforge::strategy {

// The least a[i] + b[i] + c[i] for begin <= i < end: the inner loop of each dynamic program here.
template <class Real>
Real least_sum(const Real* a, const Real* b, const Real* c, int begin, int end) {
    Real least = std::numeric_limits<Real>::max();
#pragma omp simd reduction(min : least)
    for (int i = begin; i < end; ++i) {
        const Real sum = a[i] + b[i] + c[i];
        least = sum < least ? sum : least;
    }
    return least;
}

}  // namespace isoforge::strategy
