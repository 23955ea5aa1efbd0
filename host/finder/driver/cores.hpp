// The cores that this process may use. With OMP_PLACES or OMP_PROC_BIND set, OpenMP binds the first thread to
// one place before main() starts, so that thread's own mask does not tell, and new threads inherit it.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace isoforge::driver {

// By number, ascending.
std::vector<int> allowed_cores();

// For a thread that OpenMP did not start.
void let_thread_use_allowed_cores();

// The tightest processor quota of this process's control groups, in cores, rounded up.
std::optional<unsigned> cpu_quota(const std::filesystem::path& root = "/");

// The allowed cores, or the quota if that is less.
unsigned usable_cores();

// The same, unless OMP_NUM_THREADS names a number.
unsigned default_threads();

}  // namespace isoforge::driver
