// The one loop that runs every search and hunt. A store and other machines plug into it through its hooks.
#pragma once

#include "host/finder/driver/worker_threads.hpp"

namespace isoforge::driver {

// How long a thread sleeps that has only signals and the clock to look after.
inline constexpr std::chrono::microseconds idle_pause{20'000};

using RequestServer = std::function<std::optional<Assignment>(WorkRequest& request)>;

// The workers of other processes.
class RemoteWorkers {
public:
    virtual std::size_t count() const = 0;

    // Serves a request, if one has come, and returns how long to sleep before the next look. Throws if
    // another process has failed.
    virtual std::chrono::microseconds poll(const RequestServer& serve) = 0;

    // Whether another process has been told to stop.
    virtual bool is_signalled() const = 0;

    // Tells them to drop their assignments.
    virtual void stop() = 0;

protected:
    ~RemoteWorkers() = default;
};

// Each may be left empty. All are called on the caller's thread.
struct DriverHooks {
    SpanVisitor keep = {};
    // Called many times a second and at the end, with the size of the assignments done so far.
    std::function<void(double size_done)> tick = {};
    RemoteWorkers* remote = nullptr;
};

// Hands out the work as the workers ask for it, each on a thread of its own. Returns when it has run out or
// is over, or once `stop` is raised; the assignments under way are then dropped. Throws what a worker throws.
// The result is the number of assignments that these workers finished.
std::uint64_t drive(WorkList& work, const Workers& workers, const StopFlag& stop,
                    const DriverHooks& hooks = {});

}  // namespace isoforge::driver
