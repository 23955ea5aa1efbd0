#include "host/finder/driver/driver.hpp"

namespace isoforge::driver {

std::uint64_t drive(WorkList& work, const Workers& workers, const StopFlag& stop, const DriverHooks& hooks) {
    using Clock = std::chrono::steady_clock;
    RemoteWorkers* const remote = hooks.remote;
    std::size_t working = workers.size() + (remote != nullptr ? remote->count() : 0);
    double size_done = 0;
    const RequestServer serve = [&](WorkRequest& request) {
        if (request.result) {
            work.finish(std::move(*request.result), hooks.keep);
            size_done += request.size_done;
        }
        std::optional<Assignment> next = work.take(request.wanted, working);
        if (!next) --working;
        return next;
    };
    const auto goes_on = [&] {
        return working > 0 && !work.is_over() && !stop && (remote == nullptr || !remote->is_signalled());
    };

    std::uint64_t finished = 0;
    WorkerThreads threads(workers);
    for (auto next_tick = Clock::now(); goes_on();) {
        if (hooks.tick && Clock::now() >= next_tick) {
            hooks.tick(size_done);
            next_tick = Clock::now() + idle_pause;
        }
        for (WorkRequest& request : threads.requests(remote != nullptr ? remote->poll(serve) : idle_pause)) {
            finished += request.result ? 1 : 0;
            threads.answer(request.worker, serve(request));
        }
    }
    if (remote != nullptr) remote->stop();
    if (hooks.tick) hooks.tick(size_done);
    return finished;
}

}  // namespace isoforge::driver
