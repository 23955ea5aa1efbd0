#include "host/library/chain/costs.hpp"

#include <chrono>

#include "host/library/chain/executor.hpp"

namespace isoforge::core {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

// Two cores that pass a point back and forth.
class Rally final : public Executor::Worker {
public:
    static constexpr int strokes = 16;

    explicit Rally(const Field& f) : f_(f), point_(1, point_limbs(f)) {}

    static Program program() {
        Program program{.tasks = {}, .cores = 2, .scales = {}};
        for (int i = 0; i < strokes; ++i) {
            program.tasks.push_back({.kind = Task::evaluate,
                                     .core = i % 2,
                                     .index = i,
                                     .awaits = {i - 1, Task::nothing},
                                     .is_awaited = true});
        }
        return program;
    }

    void perform(std::span<const Task> tasks, unsigned /*thread*/) override {
        to_edwards(f_, point_[0], point_[0]);
        times_[tasks.front().index] = Clock::now();
    }

    [[nodiscard]] double quickest_stroke() const {
        auto least = Clock::duration::max();
        for (int i = 2; i < strokes; ++i) least = std::min(least, times_[i] - times_[i - 2]);
        return std::chrono::duration<double>(least).count() / 2;
    }

private:
    const Field& f_;
    Slots point_;
    std::array<Clock::time_point, strokes> times_;
};

}  // namespace

double time_of(const std::function<void()>& work) {
    constexpr int most_runs = 8;
    constexpr double shortest_run = 2e-6;  // the clock itself takes 30 ns
    constexpr double budget = 200e-6;
    const Clock::time_point start = Clock::now();
    double least = strategy::max_cost;
    for (int run = 0, repeats = 1; run == 0 || (run < most_runs && seconds_since(start) < budget); ++run) {
        const Clock::time_point begun = Clock::now();
        for (int i = 0; i < repeats; ++i) work();
        const double seconds = seconds_since(begun);
        least = std::min(least, seconds / repeats);
        if (seconds < shortest_run) repeats *= 4;
    }
    return std::max(least, 1e-9);
}

strategy::LinkCost measure_step(const Field& f, const Link& link) {
    Slots points(2, point_limbs(f));
    ScratchMemory memory(link.scratch_limbs());
    return {time_of([&] {
                link.multiply(points[0], points[0], points[1], Scale::projective, memory.scratch(0));
            }),
            time_of([&] { link.evaluate(points[0], points[0], memory.scratch(0)); }), link.degree()};
}

// Anything longer means that the two threads had one core between them just then, which need not last.
double measure_sync(const Field& f) {
    constexpr double longest = 1e-6;
    Rally rally(f);
    Executor(Rally::program(), 2).run(rally);
    return std::clamp(rally.quickest_stroke(), 1e-9, longest);
}

double measure_ladder(const Basis& basis) {
    const std::size_t parts = (basis.bits() + 7) / 8;
    const Slice slice(basis.bits(), parts, 0);
    Slots points(2, 2 * point_limbs(basis.field()));
    const std::uint8_t k = 0;
    return time_of([&] { basis.add_multiples(points[0], points[1], &k, slice); }) *
           static_cast<double>(basis.bits()) / static_cast<double>(slice.count);
}

LaneCosts measure_lanes(const Field& f, const LaneEvaluator& lanes, const Link& link) {
    Slots points(lanes.width(), point_limbs(f));
    ScratchMemory memory(std::max(link.scratch_limbs(), lanes.scratch_limbs()));
    const Scratch scratch = memory.scratch(0);
    std::vector<LaneEvaluator::Evaluation> tile(lanes.width());
    for (std::size_t i = 0; i < lanes.width(); ++i) tile[i] = {points[i], points[i], &link};
    const double alone = time_of([&] { link.evaluate(points[0], points[0], scratch); });
    return {time_of([&] { lanes.evaluate(tile, scratch); }) / alone,
            time_of([&] { lanes.rehearse(link.shape(), scratch); }) / alone};
}

}  // namespace isoforge::core
