#include "tools/python/binding/calls.hpp"

#include <cstdio>
#include <cstdlib>
#include <future>
#include <stdexcept>
#include <string>
#include <thread>

namespace isoforge::python {
namespace {

using namespace std::chrono_literals;

void check_signals() {
    if (PyErr_CheckSignals() != 0) nanobind::raise_python_error();
}

// Each worker holds a copy, for as long as it runs.
const auto running = std::make_shared<bool>();

// Static destructors, ours and the solver's, would free what a worker still reads. So once Python has ended,
// a process that has one leaves without them. The handler that is registered last runs first.
void exit_safely() {
    if (running.use_count() == 1) return;
    const auto leave = [](int status, void* /*argument*/) {
        std::fflush(nullptr);
        std::_Exit(status);
    };
    on_exit(leave, nullptr);
}

}  // namespace

WithoutGil::~WithoutGil() {
    try {
        PyEval_RestoreThread(state_);
    } catch (...) {
        // Python is exiting, and ends this daemon thread by unwinding it, which would abort the process.
        for (;;) pause();
    }
}

void Breaks::take() {
    // A waiting thread asks for the GIL only after 5 ms in which nobody has released it.
    if (std::chrono::steady_clock::now() - last_ < 20ms) return;
    {
        const WithoutGil released;
    }
    check_signals();
    last_ = std::chrono::steady_clock::now();
}

void run_watched(std::function<void(StopFlag&)> work, const std::function<void()>& poll) {
    [[maybe_unused]] static const int registered = Py_AtExit(exit_safely);
    const auto stop = std::make_shared<StopFlag>(false);
    std::packaged_task<void()> task([stop, work = std::move(work)] { work(*stop); });
    std::future<void> outcome = task.get_future();
    std::thread worker([task = std::move(task), token = running]() mutable { task(); });
    const auto ends_within = [&](std::chrono::milliseconds time) {
        const WithoutGil released;
        if (outcome.wait_for(time) == std::future_status::ready) worker.join();
        return !worker.joinable();
    };

    try {
        while (!ends_within(20ms)) {
            check_signals();
            if (poll) poll();
        }
    } catch (...) {
        *stop = true;
        if (!ends_within(300ms)) worker.detach();
        throw;
    }
    if (poll) poll();
    outcome.get();
}

void Turns::check_usable(const char* what) {
    if (process_ == getpid()) return;
    if (!try_lock()) {
        throw std::runtime_error(std::string("another thread was using ") + what +
                                 " when this process was forked");
    }
    unlock();
    process_ = getpid();
}

}  // namespace isoforge::python
