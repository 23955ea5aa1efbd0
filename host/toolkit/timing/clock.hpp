#pragma once

#include <chrono>

namespace isoforge {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

template <class Work>
double seconds_of(Work&& work) {
    const Stopwatch watch;
    work();
    return watch.seconds();
}

}  // namespace isoforge
