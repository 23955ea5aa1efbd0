#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <limits>

namespace isoforge::strategy {

inline double wall_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Of the whole process. With one thread, a budget in these does not depend on the machine's load.
inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// How long a search runs. Unless `seconds` ends it, its result depends on `seed` and `iterations` alone.
struct Effort {
    std::uint64_t seed = 1;
    std::uint64_t iterations = 0;  // 0: until `seconds` are up, or without them the method's default
    double seconds = 0;            // 0: no limit
    int threads = 1;
    double (*clock)() = wall_seconds;
    const std::atomic<bool>* stop = nullptr;  // ends the search, as if its time were up
};

// An Effort, counted from the moment of construction.
class Budget {
public:
    Budget(const Effort& effort, std::uint64_t default_iterations)
        : effort_(effort),
          start_(effort.clock()),
          iterations_(effort.iterations == 0 && effort.seconds == 0 ? default_iterations
                                                                    : effort.iterations) {}

    // 0 if only the clock counts.
    std::uint64_t iterations() const { return iterations_; }

    double seconds_left() const {
        return effort_.seconds == 0 ? std::numeric_limits<double>::infinity() : effort_.seconds - elapsed();
    }

    bool expired() const { return seconds_left() <= 0 || (effort_.stop != nullptr && *effort_.stop); }
    bool allows(std::uint64_t done) const { return (iterations_ == 0 || done < iterations_) && !expired(); }

    // From 0 to 1. It follows the iterations where there are any, so that the clock can only cut them short.
    double progress(std::uint64_t done) const {
        return iterations_ == 0 ? elapsed() / effort_.seconds
                                : static_cast<double>(done) / static_cast<double>(iterations_);
    }

    // The effort for a part of the search: `iterations`, and a share of the time left.
    Effort part(std::uint64_t iterations, double share = 1) const {
        Effort effort = effort_;
        effort.iterations = iterations;
        if (effort.seconds != 0) {
            effort.seconds = std::max(seconds_left() * share, std::numeric_limits<double>::min());
        }
        return effort;
    }

private:
    double elapsed() const { return effort_.clock() - start_; }

    Effort effort_;
    double start_;
    std::uint64_t iterations_;
};

}  // namespace isoforge::strategy
