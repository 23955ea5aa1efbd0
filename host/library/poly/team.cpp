#include "host/library/poly/team.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace isoforge::core {

unsigned available_cores() {
#ifdef _OPENMP
    return static_cast<unsigned>(omp_get_num_procs());
#else
    return 1;
#endif
}

void Team::run_round(std::size_t count, const void* task, Call call) const {
    if (simulator_ != nullptr) {
        simulator_->begin_round(threads_);
        for (std::size_t index = 0; index < count; ++index) {
            call(task, index, scratch_of(0));
            simulator_->end_task();
        }
        simulator_->end_round();
        return;
    }
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (std::size_t index = 0; index < count; ++index) call(task, index, scratch_of(omp_get_thread_num()));
#else
    for (std::size_t index = 0; index < count; ++index) call(task, index, scratch_of(0));
#endif
}

}  // namespace isoforge::core
