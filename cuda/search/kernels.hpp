// The device's steps in a sweep. Each is queued on a stream of the current device, and none waits.
#pragma once

#include <cstdint>

#include "cuda/search/device_array.hpp"
#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {

inline constexpr unsigned warp_lanes = 32;

// Dynamic shared memory that a block may have without asking, less its queue.
inline constexpr std::size_t most_stack_bytes = 46 * 1024;

// A sweep's tasks, numbered head by head: task first_task[h] + g is head h with group g.
struct TaskList {
    const std::uint32_t* first_task;  // and the number of tasks after the last head
    unsigned heads;
};

// Sorts the seeds into groups, and numbers the tasks.
class TaskBuilder {
public:
    // Fills in the seeds of `tables` from these unsorted ones on the device. They last until the next call.
    TaskList build(Tables& tables, unsigned heads, const std::uint32_t* seeds, const Size* seed_sizes,
                   unsigned seed_count, cudaStream_t stream);

private:
    DeviceArray<std::uint32_t> unsorted_indices_, indices_, rows_, first_task_;
    DeviceArray<Size> sizes_;
    DeviceArray<std::byte> scratch_;
};

// Orders suspects and drops the repeats, which come from a second zero word or a repeated seed.
class SuspectSorter {
public:
    // In place. Writes how many are left to `count_left`, on the device.
    void sort_unique(Suspect* suspects, std::size_t count, unsigned long long* count_left,
                     cudaStream_t stream);

private:
    DeviceArray<std::uint64_t> sorted_;
    DeviceArray<std::byte> scratch_;
};

struct Launch {
    Method method;
    unsigned word_bits;
    TaskList tasks;
    std::uint32_t first_task, task_count;
    Suspect* suspects;
    unsigned long long* suspect_count;  // goes on counting past the capacity
    std::size_t capacity;
};

void launch_search(const Tables& tables, const Launch& launch, cudaStream_t stream);

}  // namespace isoforge::search
