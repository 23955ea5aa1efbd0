#pragma once

#include <atomic>
#include <optional>

#include "host/library/integer/slots.hpp"
#include "host/library/parallel/adaptive_threads.hpp"
#include "host/library/schedule/instructions.hpp"

namespace isoforge::core {

// What an executor turns to while its threads do not pay.
struct Fallback {
    CompiledSchedule schedule;  // for one core
    double work_ratio = 1;      // its work over that of the schedule for several
    AdaptiveThreads* threads;
};

// Walks a chain by a schedule, in one parallel region without barriers: an instruction waits only for those
// whose results it reads. With fewer threads than cores, each thread stands in for several. Only the
// constructor allocates.
class Executor {
public:
    Executor(Steps& steps, CompiledSchedule schedule, unsigned most_threads,
             std::optional<Fallback> fallback = std::nullopt);

    [[nodiscard]] const CompiledSchedule& schedule() const { return schedule_; }
    [[nodiscard]] unsigned threads() const { return threads_; }

    // The caller writes these before a walk, and finds the images of the pushed values in their place after
    // it.
    [[nodiscard]] Limb* root() { return values_[0]; }
    [[nodiscard]] Limb* pushed(std::size_t index) { return values_[1 + index]; }

    void walk();

private:
    struct alignas(sharing_bytes) CoreState {
        std::atomic<int> finished;  // the last of the core's instructions that others await
        std::size_t resume_at;      // where the thread of this number left off
    };

    void walk_alone(const CompiledSchedule& schedule);
    AdaptiveThreads::Duration walk_share(unsigned thread, unsigned threads);
    void finish_alone();
    void perform(const CompiledSchedule& schedule, const Instruction& first, unsigned thread);

    Steps& steps_;
    CompiledSchedule schedule_;
    std::optional<Fallback> fallback_;
    unsigned threads_;
    Slots values_;
    ScratchMemory scratch_;
    std::vector<CoreState> cores_;
    unsigned granted_ = 0;  // threads of the last region
    std::atomic<bool> is_called_off_ = false;
};

}  // namespace isoforge::core
