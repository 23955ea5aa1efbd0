// The device's steps in a sweep. Each is queued on a stream of the current device, and none waits.
#pragma once

#include <cstdint>

#include "cuda/search/device_array.hpp"
#include "host/finder/search/kernel/tables.hpp"

namespace isoforge::search {

// Dynamic shared memory that a block may have without asking, less its queue.
inline constexpr std::size_t most_stack_bytes = 46 * 1024;

// A list of Products on the device, each of which is `first` times the factors on the way to its entry.
struct FactoredList {
    const ListEntry* entries;
    unsigned count;
    const std::uint32_t* factors;  // by progression
    const std::uint32_t* first;
    unsigned first_words;
    Size first_size;
};

// A sweep's tasks, numbered head by head: task first_task[h] + g is head h with group g.
struct TaskList {
    const std::uint64_t* first_task;  // and the number of tasks after the last head
    unsigned heads;
};

// Multiplies out the heads and the seeds, sorts the seeds into groups, and numbers the tasks.
class TaskBuilder {
public:
    // Fills in the heads and the seeds of `tables`. They last until the next call. `pair_weight` is the
    // Sweep's.
    TaskList build(Tables& tables, const FactoredList& heads, const FactoredList& seeds, Size pair_weight,
                   cudaStream_t stream);

    // This one waits.
    std::uint64_t count(TaskList tasks, const gpu::Stream& stream) {
        return first_task_.read(tasks.heads, stream);
    }

private:
    DeviceArray<std::uint32_t> heads_, unsorted_indices_, indices_, rows_;
    DeviceArray<Size> head_sizes_, unsorted_weights_, weights_, sizes_;
    DeviceArray<std::uint64_t> first_task_;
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

struct SearchLaunch {
    Method method;
    unsigned word_bits;
    TaskList tasks;
    std::uint64_t first_task;
    std::uint32_t task_count;
    Suspect* suspects;
    unsigned long long* suspect_count;  // goes on counting past the capacity
    std::size_t capacity;
};

void launch_search(const Tables& tables, const SearchLaunch& launch, cudaStream_t stream);

// How many warps of that kernel a multiprocessor holds, if each has a stack of so many bytes.
unsigned resident_search_warps(Method method, unsigned word_bits, std::size_t stack_bytes);

}  // namespace isoforge::search
