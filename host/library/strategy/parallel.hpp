#pragma once

#include <algorithm>
#include <exception>
#include <vector>

namespace isoforge::strategy {

// Calls work(i) for each i below `count`. An exception must not leave an OpenMP region, so it is carried out.
template <class Work>
void in_parallel(int count, [[maybe_unused]] int threads, Work work) {
    std::vector<std::exception_ptr> errors(count);
#ifdef _OPENMP
#pragma omp parallel for num_threads(std::min(threads, count)) if (threads > 1)
#endif
    for (int i = 0; i < count; ++i) {
        try {
            work(i);
        } catch (...) {
            errors[i] = std::current_exception();
        }
    }
    for (const std::exception_ptr& error : errors) {
        if (error) {
            std::rethrow_exception(error);
        }
    }
}

}  // namespace isoforge::strategy
