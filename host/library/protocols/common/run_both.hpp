#pragma once

#include <array>

#include "host/library/parallel/loops.hpp"
#include "host/library/protocols/common/secrets.hpp"

namespace isoforge::protocols {

// The statuses of work(0) and work(1), which run on two threads if `at_once`.
template <class Work>
std::array<isoforge_status, 2> run_both(bool at_once, const Work& work) {
    std::array<isoforge_status, 2> statuses{};
    core::for_each_index(2, at_once ? 2 : 1, [&](std::size_t which, unsigned /*thread*/) {
        statuses[which] = guard_secret([&] { return work(which); });
    });
    return statuses;
}

}  // namespace isoforge::protocols
