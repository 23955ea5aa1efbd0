#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <exception>
#include <limits>

namespace isoforge::strategy {

inline double wall_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Of the whole process. With one thread, a budget in these does not depend on the machine's load.
inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

class Deadline;

// How long a search runs. Unless `seconds` ends it, its result depends on `seed` and `iterations` alone.
struct Effort {
    std::uint64_t seed = 1;
    std::uint64_t iterations = 0;  // 0: until `seconds` are up, or without them the method's default
    double seconds = 0;            // 0: no limit
    int threads = 1;
    double (*clock)() = wall_seconds;
    const std::atomic<bool>* stop = nullptr;  // ends the search, as if its time were up
    const Deadline* deadline = nullptr;       // without one, a table or a schedule that is begun is finished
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

// A Budget ends a search between two iterations, but for a long chain one table can take many seconds. So the
// long loops heed a Deadline, which throws Overdue once its effort has been spent for a moment. Threads may
// share it.
class Deadline {
public:
    struct Overdue : std::exception {};

    explicit Deadline(const Effort& effort) : budget_(effort, 0), clock_(effort.clock) {}

    void heed() const {
        if (!budget_.expired()) return;
        const double now = clock_();
        double end = never;
        if (end_.compare_exchange_strong(end, now + grace_seconds) || now <= end) return;
        was_missed_ = true;
        throw Overdue();
    }
    bool was_missed() const { return was_missed_; }

private:
    // Enough for every table of a chain of some hundred steps, whose results thus never depend on it.
    static constexpr double grace_seconds = 0.25;
    static constexpr double never = std::numeric_limits<double>::infinity();

    Budget budget_;
    double (*clock_)();
    mutable std::atomic<double> end_ = never;
    mutable std::atomic<bool> was_missed_ = false;
};

inline void heed(const Deadline* deadline) {
    if (deadline != nullptr) deadline->heed();
}

// For a loop whose turns are too short for a look at the clock in each.
class DeadlineWatch {
public:
    explicit DeadlineWatch(const Deadline* deadline) : deadline_(deadline) {}

    const Deadline* deadline() const { return deadline_; }
    void count_turn() {
        if (++turns_ % 1024 == 0) heed(deadline_);
    }

private:
    const Deadline* deadline_;
    unsigned turns_ = 0;
};

// Returns false if `work` was cut short.
template <class Work>
bool in_time(const Work& work) try {
    work();
    return true;
} catch (const Deadline::Overdue&) {
    return false;
}

}  // namespace isoforge::strategy
