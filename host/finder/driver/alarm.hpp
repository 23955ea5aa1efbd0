#pragma once

#include <atomic>
#include <chrono>
#include <limits>
#include <thread>

namespace isoforge::driver {

using StopFlag = std::atomic<bool>;

inline constexpr double no_time_limit = std::numeric_limits<double>::infinity();

// A stop flag that rises by itself, `grace` seconds after its time is up or another flag has risen.
class Alarm {
public:
    explicit Alarm(const StopFlag& cause, double seconds = no_time_limit, double grace = 0);

    // The time is up so long from now.
    void set(double seconds) { deadline_ = elapsed() + seconds; }

    const StopFlag& flag() const { return flag_; }
    double seconds_left() const;

private:
    double elapsed() const;
    void watch(const std::stop_token& ended, const StopFlag& cause, double grace);

    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::atomic<double> deadline_;
    StopFlag flag_ = false;
    std::jthread watcher_;
};

}  // namespace isoforge::driver
