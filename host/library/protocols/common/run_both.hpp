#pragma once

#include <array>

#include "host/library/protocols/common/secrets.hpp"

namespace isoforge::protocols {

// The statuses of work(0) and work(1), which run on two threads if `at_once`.
template <class Work>
std::array<isoforge_status, 2> run_both([[maybe_unused]] bool at_once, const Work& work) {
    std::array<isoforge_status, 2> statuses{};
    const auto run = [&](std::size_t which) { statuses[which] = guard_secret([&] { return work(which); }); };
#ifdef _OPENMP
    // Even a region of one thread would make the regions inside it nested, and slow to start.
    if (at_once) {
#pragma omp parallel for num_threads(2)
        for (std::size_t which = 0; which < 2; ++which) run(which);
        return statuses;
    }
#endif
    run(0);
    run(1);
    return statuses;
}

}  // namespace isoforge::protocols
