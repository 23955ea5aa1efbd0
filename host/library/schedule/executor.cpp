#include "host/library/schedule/executor.hpp"

#include <thread>

namespace isoforge::core {
namespace {

using WalkClock = AdaptiveThreads::Clock;

// Under a microsecond on Zen 3. On free cores 512 were no faster, and on a shared one all spinning is
// lost time.
constexpr int spins_before_yielding = 32;
// Longer than waking a thread on a free core, and shorter than a time slice on a busy one.
constexpr std::chrono::milliseconds stall{1};
constexpr std::chrono::microseconds shortest_sleep{1};

void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

// One thread's way of waiting. A yield hands a whole time slice to any busy process, where a sleeper wakes
// ahead of it. So once yields have proved slow, the thread sleeps instead.
class Waiter {
public:
    // Returns false if gives_up() came first.
    template <class GivesUp>
    bool await(const std::atomic<int>& finished, int needed, const GivesUp& gives_up) {
        for (int spins = spins_before_yielding; finished.load(std::memory_order_acquire) < needed;) {
            if (spins > 0) {
                --spins;
                relax();
                continue;
            }
            give_way();
            if (gives_up()) return false;
        }
        return true;
    }

    [[nodiscard]] WalkClock::duration waited() const { return waited_; }
    [[nodiscard]] WalkClock::duration worked() const { return WalkClock::now() - start_ - waited_; }

private:
    void give_way() {
        const WalkClock::time_point start = WalkClock::now();
        slow_yields_left_ > 0 ? std::this_thread::yield() : std::this_thread::sleep_for(shortest_sleep);
        const WalkClock::duration time = WalkClock::now() - start;
        waited_ += time;
        if (time > stall) --slow_yields_left_;
    }

    WalkClock::time_point start_ = WalkClock::now();
    WalkClock::duration waited_{};
    int slow_yields_left_ = 2;
};

}  // namespace

Executor::Executor(Steps& steps, CompiledSchedule schedule, unsigned most_threads,
                   std::optional<Fallback> fallback)
    : steps_(steps),
      schedule_(std::move(schedule)),
      fallback_(std::move(fallback)),
      threads_(std::clamp<unsigned>(most_threads, 1, schedule_.cores)),
      cores_(schedule_.cores) {
    ISOFORGE_CHECK(!fallback_ || fallback_->schedule.pushed == schedule_.pushed);
    const ChainOutline chain = steps.outline();
    values_ =
        Slots(std::max(schedule_.values, fallback_ ? fallback_->schedule.values : 0), chain.value_limbs);
    scratch_ = ScratchMemory(chain.scratch_limbs, threads_);
}

void Executor::walk() {
    if (threads_ == 1) return walk_alone(schedule_);
    if (fallback_ && !fallback_->threads->would_pay()) {
        return fallback_->threads->alone([this] { walk_alone(fallback_->schedule); });
    }
    for (CoreState& core : cores_) core.finished.store(Instruction::nothing, std::memory_order_relaxed);
    is_called_off_ = false;
    if (schedule_.is_normalised[0]) steps_.normalise(0);
    if (!fallback_) {
        return on_threads(threads_,
                          [this](unsigned thread, unsigned granted) { walk_share(thread, granted); });
    }
    fallback_->threads->on_threads(
        threads_, [this, ratio = fallback_->work_ratio](unsigned thread, unsigned granted) {
            return std::chrono::duration_cast<WalkClock::duration>(ratio * walk_share(thread, granted));
        });
    if (is_called_off_) finish_alone();
}

void Executor::walk_alone(const CompiledSchedule& schedule) {
    if (schedule.is_normalised[0]) steps_.normalise(0);
    const std::span all = schedule.instructions;
    for (std::size_t at = 0; at < all.size(); at += all[at].together) perform(schedule, all[at], 0);
}

// Returns how long the thread has worked. Given a fallback, the first thread calls the others off once it
// could have done their work in the time that it has waited for them.
WalkClock::duration Executor::walk_share(unsigned thread, unsigned threads) {
    if (thread == 0) granted_ = threads;
    Waiter waiter;
    const auto gives_up = [&] {
        if (thread == 0 && fallback_ && waiter.waited() > stall + (threads - 1) * waiter.worked()) {
            is_called_off_ = true;
        }
        return is_called_off_.load();
    };
    const std::span all = std::as_const(schedule_.instructions);
    const auto is_ready = [&](const Instruction& instruction) {
        return std::ranges::all_of(instruction.awaits, [&](int needed) {
            return needed == Instruction::nothing ||
                   waiter.await(cores_[all[needed].core].finished, needed, gives_up);
        });
    };
    std::size_t at = 0;
    for (; at < all.size(); at += all[at].together) {
        const auto core = static_cast<unsigned>(all[at].core);
        if (core % threads != thread) continue;
        const std::span group = all.subspan(at, all[at].together);
        if (!std::ranges::all_of(group, is_ready)) break;
        perform(schedule_, all[at], thread);
        if (std::ranges::any_of(group, &Instruction::is_awaited)) {
            cores_[core].finished.store(static_cast<int>(at + group.size() - 1), std::memory_order_release);
        }
    }
    cores_[thread].resume_at = at;
    return waiter.worked();
}

void Executor::finish_alone() {
    const std::span all = schedule_.instructions;
    for (std::size_t at = 0; at < all.size(); at += all[at].together) {
        if (at >= cores_[all[at].core % granted_].resume_at) perform(schedule_, all[at], 0);
    }
}

void Executor::perform(const CompiledSchedule& schedule, const Instruction& first, unsigned thread) {
    const Scratch scratch = scratch_.scratch(thread);
    switch (first.kind) {
        case Instruction::prepare_root: return steps_.prepare_root(first.index);
        case Instruction::make_root: return steps_.make_root(root(), first.index);
        case Instruction::make_head: return steps_.make_head(values_[first.to]);
        case Instruction::multiply:
            return steps_.multiply(values_[first.to], values_[first.from], first.index,
                                   {first.domain, schedule.is_normalised[first.domain]}, scratch);
        case Instruction::kernel: return steps_.set_kernel(first.index, values_[first.from], scratch);
        case Instruction::codomain:
            steps_.find_codomain(first.index, scratch);
            if (schedule.is_normalised[first.index + 1]) steps_.normalise(first.index + 1);
            return;
        case Instruction::evaluate:
            Evaluation evaluations[strategy::max_lanes];
            ISOFORGE_CHECK(first.together <= std::size(evaluations));
            std::ranges::transform(std::span(&first, first.together), evaluations,
                                   [this](const Instruction& one) {
                                       return Evaluation{values_[one.to], values_[one.from], one.index};
                                   });
            return steps_.evaluate({evaluations, first.together}, scratch);
    }
}

}  // namespace isoforge::core
