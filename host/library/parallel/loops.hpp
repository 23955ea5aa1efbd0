// The parallel loops. Each returns when all its work is done, and does all of it on however many threads
// OpenMP grants, or on one without OpenMP. What a body throws is thrown again on the calling thread.
#pragma once

#include <atomic>
#include <cstddef>

#include "host/library/parallel/function_ref.hpp"

namespace isoforge::core {

// The cores that this process may use.
unsigned available_cores();

// One of `parts` nearly equal ranges that make up [0, total).
struct Slice {
    Slice(std::size_t total, std::size_t parts, std::size_t index)
        : first(total * index / parts), count(total * (index + 1) / parts - first) {}

    [[nodiscard]] std::size_t end() const { return first + count; }

    std::size_t first;
    std::size_t count;
};

// Calls body once on each of the `granted` threads, which are at most `threads`. The caller is thread 0.
void on_threads(unsigned threads, FunctionRef<void(unsigned thread, unsigned granted)> body);

// Hands each index below `count` to whichever thread is free, lowest first. A throw ends the handing out.
using IndexBody = FunctionRef<void(std::size_t index, unsigned thread)>;
void for_each_index(std::size_t count, unsigned threads, IndexBody body);
// So does `stop`.
void for_each_index(std::size_t count, unsigned threads, IndexBody body, const std::atomic<bool>& stop);

// Gives each thread an equal share of [0, total), of at least `grain`. The same call again gives it the same
// share, which its cache may still hold.
void share_out(std::size_t total, std::size_t grain, unsigned threads,
               FunctionRef<void(std::size_t first, std::size_t count)> body);

// A policy for for_each_index().
class Dispatcher {
public:
    virtual void for_each_index(std::size_t count, unsigned threads, IndexBody body) = 0;

protected:
    ~Dispatcher() = default;
};

}  // namespace isoforge::core
