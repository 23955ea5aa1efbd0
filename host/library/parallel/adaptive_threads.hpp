#pragma once

#include <chrono>

#include "host/library/parallel/loops.hpp"

namespace isoforge::core {

// Uses several threads only while they pay. Where the cores are busy with other work, a thread that has lost
// its core holds up the others for a whole time slice. So this keeps the balance of the time that threads
// have saved and lost, and while that is negative the caller works alone. It serves one caller at a time.
class AdaptiveThreads final : public Dispatcher {
public:
    using Clock = std::chrono::steady_clock;
    using Duration = Clock::duration;

    explicit AdaptiveThreads(Clock::time_point (*now)() = Clock::now) : now_(now) {}

    // A caller asks would_pay(), and then calls one of the next two.
    [[nodiscard]] bool would_pay() const { return balance_ >= Duration::zero(); }
    void alone(FunctionRef<void()> work);
    // As core::on_threads(). Each body returns how long one thread would have taken over its part.
    void on_threads(unsigned threads, FunctionRef<Duration(unsigned thread, unsigned granted)> body);

    void for_each_index(std::size_t count, unsigned threads, IndexBody body) override;

private:
    Clock::time_point (*now_)();
    Duration balance_ = std::chrono::milliseconds(1);  // covers starting the threads
};

}  // namespace isoforge::core
