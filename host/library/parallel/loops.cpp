#include "host/library/parallel/loops.hpp"

#include <algorithm>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace isoforge::core {

#ifdef _OPENMP

unsigned available_cores() { return static_cast<unsigned>(omp_get_num_procs()); }

void on_threads(unsigned threads, FunctionRef<void(unsigned, unsigned)> body) {
    // Even a region of one thread would make the regions inside it nested, and slow to start.
    if (threads <= 1) return body(0, 1);
    std::exception_ptr failure;  // an exception must not leave a region
    std::atomic_flag has_failed;
#pragma omp parallel num_threads(threads)
    try {
        body(omp_get_thread_num(), omp_get_num_threads());
    } catch (...) {
        if (!has_failed.test_and_set()) failure = std::current_exception();
    }
    if (failure) std::rethrow_exception(failure);
}

#else

unsigned available_cores() { return 1; }
void on_threads(unsigned /*threads*/, FunctionRef<void(unsigned, unsigned)> body) { body(0, 1); }

#endif

void for_each_index(std::size_t count, unsigned threads, IndexBody body) {
    for_each_index(count, threads, body, std::atomic(false));
}

// The loops ask for all the threads even where fewer would do, since a smaller team makes OpenMP end the
// rest.
void for_each_index(std::size_t count, unsigned threads, IndexBody body, const std::atomic<bool>& stop) {
    std::atomic<std::size_t> next = 0;
    on_threads(count > 1 ? threads : 1, [&](unsigned thread, unsigned /*granted*/) {
        try {
            for (std::size_t index = next++; index < count && !stop; index = next++) body(index, thread);
        } catch (...) {
            next = count;
            throw;
        }
    });
}

void share_out(std::size_t total, std::size_t grain, unsigned threads,
               FunctionRef<void(std::size_t, std::size_t)> body) {
    const std::size_t shares = std::min<std::size_t>(threads, total / grain);
    if (shares <= 1) return body(0, total);
    on_threads(threads, [&](unsigned thread, unsigned granted) {
        for (std::size_t share = thread; share < shares; share += granted) {
            const Slice slice(total, shares, share);
            body(slice.first, slice.count);
        }
    });
}

}  // namespace isoforge::core
