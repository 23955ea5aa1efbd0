#pragma once

#include <algorithm>
#include <cstddef>

namespace isoforge::driver {

// How large a piece one thread wants next.
struct SizeRange {
    double least = 0;
    double most = 0;

    // Pieces shrink towards the end, when a thread's share of what is left gets small, so that all finish
    // together.
    double choose(double left, std::size_t threads) const {
        return std::clamp(left / (2.0 * threads - 1), least, most);
    }
};

// A thread's rate, leaning towards its latest pieces.
class Pace {
public:
    // Laying a piece out takes about a millisecond, and stopping loses at most the pieces under way.
    static constexpr double longest_seconds = 0.4;
    static constexpr double shortest_seconds = 0.02;

    explicit Pace(double expected_rate) : size_(expected_rate * seconds_) {}

    double rate() const { return size_ / seconds_; }

    // Pieces grow only as fast as the rate is measured.
    SizeRange wanted() const {
        return {rate() * shortest_seconds, rate() * std::min(4 * seconds_, longest_seconds)};
    }

    void record(double size, double seconds) {
        const double kept = 1 / (1 + seconds / shortest_seconds);
        size_ = size_ * kept + size;
        seconds_ = seconds_ * kept + seconds;  // never below shortest_seconds
    }

private:
    double seconds_ = shortest_seconds;
    double size_;
};

}  // namespace isoforge::driver
