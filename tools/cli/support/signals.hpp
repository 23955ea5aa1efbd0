#pragma once

#include <atomic>

namespace isoforge::cli {

// While it lives, the first SIGINT or SIGTERM raises the flag, so that the command can stop in good order.
// A second one, or one after it is gone, ends the program at once.
class StopOnSignal {
public:
    StopOnSignal();
    ~StopOnSignal();
    StopOnSignal(const StopOnSignal&) = delete;
    StopOnSignal& operator=(const StopOnSignal&) = delete;

    static std::atomic<bool>& flag();

    // 130 or 143 after a signal, else 0.
    static int exit_status();
};

}  // namespace isoforge::cli
