// How a call leaves the interpreter while it computes.
//
// Long work runs on a thread of its own, while the caller watches for signals. An interrupted caller may
// return before its work has ended. Work therefore owns all that it touches, and touches nothing of Python's.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace isoforge::python {

using StopFlag = std::atomic<bool>;

class WithoutGil {
public:
    WithoutGil() : state_(PyEval_SaveThread()) {}
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    PyThreadState* state_;
};

// For a long loop with the GIL, at each pass. Now and then it lets other threads and signal handlers run.
class Breaks {
public:
    void offer() {
        if (++passes_ % 128 == 0) take();
    }

private:
    void take();

    std::size_t passes_ = 0;
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

// Calls `poll`, if there is one, with the GIL: now and then, and once at the end. If that or a signal throws,
// the flag is raised.
void run_watched(std::function<void(StopFlag&)> work, const std::function<void()>& poll);

template <class Work>
auto watched(Work work, const std::function<void()>& poll = {}) {
    const auto result = std::make_shared<std::optional<std::invoke_result_t<Work&, StopFlag&>>>();
    run_watched([result, work = std::move(work)](StopFlag& stop) mutable { result->emplace(work(stop)); },
                poll);
    return std::move(**result);
}

// For work that cannot be stopped, of about so many word products. If it is short it stays on this thread,
// which saves starting another, and keeps OpenMP's pool for the next call.
template <class Work>
auto compute(double word_products, Work work) {
    constexpr double short_work = 2e8;  // a tenth of a second or so
    if (word_products > short_work) {
        return watched([work = std::move(work)](StopFlag& /*stop*/) mutable { return work(); });
    }
    const WithoutGil released;
    return work();
}

// A mutex for state that threads take turns at. Lock it without the GIL.
class Turns : public std::mutex {
public:
    // Call this first, with the GIL. Throws in a forked child if the holder stayed behind in the parent.
    void check_usable(const char* what);

private:
    pid_t process_ = getpid();
};

}  // namespace isoforge::python
