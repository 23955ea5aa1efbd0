#include "host/finder/driver/cores.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>

namespace isoforge::driver {
namespace {

cpu_set_t allowed_set() {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    if (omp_get_num_places() == 0) sched_getaffinity(0, sizeof allowed, &allowed);
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> cores(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, cores.data());
        for (const int core : cores) CPU_SET(core, &allowed);
    }
    return allowed;
}

// No limit is written "max" in version 2 of control groups, and -1 in version 1.
std::optional<unsigned> quota_of_group(const std::filesystem::path& group) {
    double quota = 0;
    double period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<unsigned>(std::ceil(quota / period));
}

}  // namespace

std::vector<int> allowed_cores() {
    const cpu_set_t allowed = allowed_set();
    std::vector<int> cores;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    }
    return cores;
}

void let_thread_use_allowed_cores() {
    const cpu_set_t allowed = allowed_set();
    sched_setaffinity(0, sizeof allowed, &allowed);
}

std::optional<unsigned> cpu_quota(const std::filesystem::path& root) {
    std::optional<unsigned> tightest;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);) {
        // A group's ancestors limit it too, and a container sees its own group as the top.
        std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
        for (const auto& name : std::filesystem::path(path)) {
            group /= name.relative_path();
            if (const auto quota = quota_of_group(group))
                tightest = std::min(*quota, tightest.value_or(UINT_MAX));
        }
    }
    return tightest;
}

unsigned usable_cores() {
    static const unsigned quota = cpu_quota().value_or(UINT_MAX);
    return std::clamp<unsigned>(allowed_cores().size(), 1, quota);
}

unsigned default_threads() {
    return std::getenv("OMP_NUM_THREADS") != nullptr ? omp_get_max_threads() : usable_cores();
}

}  // namespace isoforge::driver
