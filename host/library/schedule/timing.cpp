#include "host/library/schedule/timing.hpp"

#include <chrono>
#include <thread>

#include "host/library/schedule/executor.hpp"
#include "host/library/strategy/effort.hpp"

namespace isoforge::core {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_between(Clock::time_point start, Clock::time_point end) {
    return std::chrono::duration<double>(end - start).count();
}

// Steps that two cores evaluate in turn, and that only touch the value and note the time.
class HandOverProbe final : public Steps {
public:
    explicit HandOverProbe(std::size_t value_limbs) : value_limbs_(value_limbs) {}

    static CompiledSchedule schedule() {
        CompiledSchedule schedule{.instructions = {}, .cores = 2, .values = 1, .is_normalised = {false}};
        for (int i = 0; i < turns; ++i) {
            schedule.instructions.push_back({.kind = Instruction::evaluate,
                                             .core = i % 2,
                                             .index = i,
                                             .awaits = {i - 1, Instruction::nothing},
                                             .is_awaited = true});
        }
        return schedule;
    }

    [[nodiscard]] ChainOutline outline() const override { return {.value_limbs = value_limbs_, .steps = {}}; }
    void multiply(Limb*, const Limb*, int, Domain, Scratch) const override {}
    void set_kernel(int, const Limb*, Scratch) override {}
    void find_codomain(int, Scratch) override {}
    void evaluate(std::span<const Evaluation> evaluations, Scratch /*scratch*/) const override {
        const Evaluation& only = evaluations.front();
        add_limbs(only.image, only.value, only.value, value_limbs_);
        visits_[only.step] = {Clock::now(), std::this_thread::get_id()};
    }

    // Anything above `longest` means that the threads had one core between them just then, which need not
    // last.
    [[nodiscard]] double quickest_hand_over() const {
        constexpr double longest = 1e-6;
        double least = longest;
        for (int i = 2; i < turns; ++i) {
            if (visits_[i - 1].thread == visits_[i].thread) continue;
            least = std::min(least, seconds_between(visits_[i - 2].time, visits_[i].time) / 2);
        }
        return std::max(least, 1e-9);
    }

private:
    static constexpr int turns = 16;

    struct Visit {
        Clock::time_point time;
        std::thread::id thread;
    };

    std::size_t value_limbs_;
    mutable std::array<Visit, turns> visits_;
};

}  // namespace

double time_of(FunctionRef<void()> work) {
    constexpr int most_runs = 8;
    constexpr double shortest_run = 2e-6;  // the clock itself takes 30 ns
    constexpr double budget = 200e-6;
    const Clock::time_point start = Clock::now();
    const double cpu_start = strategy::cpu_seconds();
    double least = strategy::max_cost;
    for (int run = 0, repeats = 1; run < most_runs; ++run) {
        const Clock::time_point begun = Clock::now();
        for (int i = 0; i < repeats; ++i) work();
        const Clock::time_point ended = Clock::now();
        least = std::min(least, seconds_between(begun, ended) / repeats);
        // A run that was long only because it lost its core must not be the only one.
        if (seconds_between(start, ended) >= budget && strategy::cpu_seconds() - cpu_start >= budget) break;
        if (seconds_between(begun, ended) < shortest_run) repeats *= 4;
    }
    return std::max(least, 1e-9);
}

// The fallback keeps busy cores from costing a time slice for each turn.
double time_hand_over(std::size_t value_limbs, AdaptiveThreads* threads) {
    HandOverProbe probe(value_limbs);
    AdaptiveThreads own;
    Executor(probe, HandOverProbe::schedule(), 2,
             Fallback{HandOverProbe::schedule(), 1, threads != nullptr ? threads : &own})
        .walk();
    return probe.quickest_hand_over();
}

}  // namespace isoforge::core
