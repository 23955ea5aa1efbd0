#pragma once

#include <functional>

namespace isoforge::cli {

// For a command that has nothing to save: while this lives, SIGINT or SIGTERM ends the program at once, with
// status 130 or 143.
class ExitOnSignal {
public:
    ExitOnSignal();
    ~ExitOnSignal();
    ExitOnSignal(const ExitOnSignal&) = delete;
    ExitOnSignal& operator=(const ExitOnSignal&) = delete;

    // Lets `write` finish first, so that no line is cut, unless its reader keeps it waiting for a second.
    void hold_during(const std::function<void()>& write) const;
};

}  // namespace isoforge::cli
