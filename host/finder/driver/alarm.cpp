#include "host/finder/driver/alarm.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>

namespace isoforge::driver {

Alarm::Alarm(const StopFlag& cause, double seconds, double grace)
    : deadline_(seconds),
      watcher_([this, &cause, grace](const std::stop_token& ended) { watch(ended, cause, grace); }) {}

double Alarm::seconds_left() const { return std::max(deadline_ - elapsed(), 0.0); }

double Alarm::elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

// It polls, since a signal handler can raise a flag but cannot wake a thread.
void Alarm::watch(const std::stop_token& ended, const StopFlag& cause, double grace) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleeper;
    while (!ended.stop_requested() && !flag_) {
        if (cause && seconds_left() > 0) set(0);
        flag_ = elapsed() >= deadline_ + grace;
        sleeper.wait_for(lock, ended, std::chrono::milliseconds(10), [] { return false; });
    }
}

}  // namespace isoforge::driver
