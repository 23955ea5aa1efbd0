#pragma once

#include <atomic>

namespace isoforge::cli {

// While it lives, the first SIGINT or SIGTERM raises the flag, so that the command can stop in good order.
// Another within half a second is the same request: `timeout` signals both the process and its group. A later
// one ends the program at once, as does a first one after the last of these objects has gone.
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
