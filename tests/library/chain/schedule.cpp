// The schedule layer on a chain that has nothing to do with curves.
#include <mutex>
#include <set>
#include <thread>

#include "host/library/schedule/planning.hpp"
#include "host/library/strategy/planners.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using core::Limb;
using namespace std::chrono_literals;

constexpr std::size_t coordinates = 3;
using Residues = std::array<Limb, coordinates>;

// Domain i is (Z / n_i)^3, where n_i is the product of the degrees from i on, times 7. A step reduces modulo
// the next n, and multiplies by a unit that depends on its kernel. So any wrong operand shows in the images.
class ResidueSteps final : public core::Steps {
public:
    ResidueSteps(const strategy::Problem& problem, core::SetUp set_up)
        : set_up_(set_up),
          moduli_(problem.leaves() + 1),
          next_moduli_(problem.leaves()),
          units_(next_moduli_) {
        moduli_[0] = 7;
        for (const strategy::LinkCost& step : problem.chain) {
            degrees_.push_back(step.degree);
            moduli_[0] *= step.degree;
        }
    }

    void reset(int head_row) {
        head_row_ = head_row;
        std::fill(moduli_.begin() + 1, moduli_.end(), 0);
        prepared_ = 0;
        threads.clear();
        calls = 0;
    }
    static void write_root(Limb* root) { std::ranges::copy(Residues{7 * 1, 7 * 11, 7 * 13}, root); }

    [[nodiscard]] core::ChainOutline outline() const override {
        core::ChainOutline chain{coordinates, coordinates, {}, 3, set_up_};
        for (const Limb degree : degrees_) chain.steps.push_back({true, static_cast<unsigned>(degree), 1});
        return chain;
    }
    void multiply(Limb* r, const Limb* value, int step, core::Domain domain,
                  core::Scratch scratch) const override {
        note_call();
        Limb* const product = scratch.take(coordinates);
        scale(product, value, degrees_[step], moduli_[domain.index]);
        std::copy_n(product, coordinates, r);
    }
    void set_kernel(int step, const Limb* generator, core::Scratch /*scratch*/) override {
        next_moduli_[step] = moduli_[step] / degrees_[step];
        units_[step] = 1 + 210 * ((generator[0] + 2 * generator[1] + 3 * generator[2]) % 1009);
    }
    void find_codomain(int step, core::Scratch /*scratch*/) override {
        moduli_[step + 1] = next_moduli_[step];
    }
    void evaluate(std::span<const core::Evaluation> evaluations, core::Scratch /*scratch*/) const override {
        note_call();
        for (const auto [image, value, step] : evaluations)
            scale(image, value, units_[step], next_moduli_[step]);
    }

    void prepare_root(int slice) override { prepared_ = slice + 1; }
    void make_root(Limb* root, int slice) override {
        if (slice + 1 == set_up_.slices && (!set_up_.is_prepared || prepared_ == set_up_.slices))
            write_root(root);
    }
    void make_head(Limb* head) override {
        write_root(head);
        for (const Limb degree : std::span(degrees_).last(head_row_)) scale(head, head, degree, moduli_[0]);
    }

    // The image by the definition: every kernel comes straight from the root.
    Residues image_of(Residues value) {
        core::ScratchMemory memory(coordinates);
        Residues root{};
        write_root(root.data());
        for (int step = 0; step < std::ssize(degrees_); ++step) {
            Residues kernel = root;
            for (int later = step + 1; later < std::ssize(degrees_); ++later) {
                multiply(kernel.data(), kernel.data(), later, {step, false}, memory.scratch());
            }
            set_kernel(step, kernel.data(), memory.scratch());
            find_codomain(step, memory.scratch());
            evaluate(std::array<core::Evaluation, 2>{{{root.data(), root.data(), step},
                                                      {value.data(), value.data(), step}}},
                     memory.scratch());
        }
        return value;
    }

    mutable std::set<std::thread::id> threads;
    mutable int calls = 0;
    bool stalls_others = false;

private:
    static void scale(Limb* r, const Limb* value, Limb factor, Limb modulus) {
        for (std::size_t i = 0; i < coordinates; ++i) r[i] = core::DoubleLimb{value[i]} * factor % modulus;
    }

    void note_call() const {
        bool is_new = false;
        {
            const std::scoped_lock lock(mutex_);
            ++calls;
            is_new = threads.insert(std::this_thread::get_id()).second;
        }
        if (stalls_others && is_new && std::this_thread::get_id() != owner_)
            std::this_thread::sleep_for(30ms);
    }

    core::SetUp set_up_;
    std::vector<Limb> degrees_;
    std::vector<Limb> moduli_;
    std::vector<Limb> next_moduli_;
    std::vector<Limb> units_;
    int head_row_ = 0;
    std::atomic<int> prepared_ = 0;
    std::thread::id owner_ = std::this_thread::get_id();
    mutable std::mutex mutex_;
};

// The ends are dear, as the gluing and the splitting of a chain of surfaces are.
strategy::Problem residue_problem(int cores) {
    strategy::Problem problem{.chain = {{9, 30, 5}}, .cores = cores, .pushed = 2};
    for (int i = 0; i < 9; ++i) problem.chain.insert(problem.chain.end(), {{2, 9, 2}, {7, 1, 3}});
    problem.chain.insert(problem.chain.end(), {{1, 40, 5}, {40, 1, 5}});
    return problem;
}

void check_walk(ResidueSteps& steps, core::Executor& executor, int head_row, bool gives_root = true) {
    const std::array<Residues, 2> values{{{1, 2, 3}, {12345, 678, 9}}};
    const std::array wanted{steps.image_of(values[0]), steps.image_of(values[1])};
    REQUIRE(wanted[0] != wanted[1]);
    steps.reset(head_row);
    std::fill_n(executor.root(), coordinates, 0);
    if (gives_root) ResidueSteps::write_root(executor.root());
    for (std::size_t i = 0; i < values.size(); ++i) std::ranges::copy(values[i], executor.pushed(i));
    executor.walk();
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Limb* const image = executor.pushed(i);
        CHECK(Residues{image[0], image[1], image[2]} == wanted[i]);
    }
}

TEST_CASE("pinned steps keep their places, and the others take a cheaper order") {
    const strategy::Problem given = residue_problem(1);
    const strategy::Plan plan = core::plan_steps(given, {.first = 1, .last = 2});
    CHECK(plan.problem.chain.front() == given.chain.front());
    CHECK(std::ranges::equal(std::span(plan.problem.chain).last(2), std::span(given.chain).last(2)));
    CHECK(std::ranges::is_permutation(plan.problem.chain, given.chain));
    CHECK(plan.cost < plan_quick(given).cost);
    CHECK(core::plan_steps(given, {.first = given.leaves()}).problem.chain == given.chain);
}

TEST_CASE("the executor walks any steps, with any set-up, lanes and threads", "[threads]") {
    const core::SetUp set_up = GENERATE(core::SetUp{}, core::SetUp{.slices = 3, .is_prepared = true},
                                        core::SetUp{.slices = 1, .has_head_start = true});
    const int cores = GENERATE(1, 2, 5);
    strategy::Problem problem = residue_problem(cores);
    problem.ladder = GENERATE(0, 200);
    if (cores == 2) problem.lanes = {1, 1.2, 1.3};
    const strategy::Plan plan = core::plan_steps(problem, {.first = 1, .last = 2});
    ResidueSteps steps(plan.problem, set_up);
    for (const unsigned threads : {1, 3}) {
        CAPTURE(set_up.slices, cores, problem.ladder, threads);
        core::Executor executor(steps, compile(plan, steps.outline()), threads);
        check_walk(steps, executor, plan.schedule.ladder_row, set_up.slices == 0);
    }
}

// Each reading is an hour after the last, so any region seems to have lost an hour.
core::AdaptiveThreads::Clock::time_point hourly_clock() {
    static std::atomic<int> hours = 0;
    return core::AdaptiveThreads::Clock::time_point(++hours * 1h);
}

TEST_CASE("threads that have lost time give way to a plan for one core, and are tried again", "[threads]") {
    const strategy::Plan plan = core::plan_steps(residue_problem(4));
    ResidueSteps steps(plan.problem, {});
    core::AdaptiveThreads threads(hourly_clock);
    core::Executor executor(steps, compile(plan, steps.outline()), 4,
                            plan_fallback(plan, steps.outline(), threads));
    // The first thread waits so long for the others that it finishes the walk without them.
    steps.stalls_others = true;
    check_walk(steps, executor, 0);
    const int calls_for_four = steps.calls;

    int walks_alone = 0;
    for (; !threads.would_pay() && walks_alone < 100; ++walks_alone) {
        check_walk(steps, executor, 0);
        CHECK(steps.threads == std::set{std::this_thread::get_id()});
        CHECK(steps.calls < calls_for_four);
    }
    CHECK(walks_alone == 32);
    check_walk(steps, executor, 0);
    CHECK(steps.calls == calls_for_four);
}

TEST_CASE("threads that save time are kept") {
    core::AdaptiveThreads threads(hourly_clock);
    for (int region = 0; region < 3; ++region) {
        threads.on_threads(2, [](unsigned, unsigned) { return core::AdaptiveThreads::Duration(2h); });
        CHECK(threads.would_pay());
    }
}

TEST_CASE("a parallel loop visits each index once, stops when asked, and carries out what is thrown",
          "[threads]") {
    const unsigned threads = GENERATE(1, 3);
    std::vector<int> visits(1000);
    core::for_each_index(visits.size(), threads, [&](std::size_t i, unsigned) { ++visits[i]; });
    core::share_out(visits.size(), 7, threads, [&](std::size_t first, std::size_t count) {
        for (int& visit : std::span(visits).subspan(first, count)) ++visit;
    });
    CHECK(visits == std::vector(1000, 2));

    std::atomic<bool> stop = false;
    core::for_each_index(SIZE_MAX / 2, threads, [&](std::size_t, unsigned) { stop = true; }, stop);
    const auto fail = [](std::size_t i, unsigned) {
        if (i == 5) throw std::range_error("five");
    };
    CHECK_THROWS_AS(core::for_each_index(SIZE_MAX / 2, threads, fail), std::range_error);
}

}  // namespace
}  // namespace isoforge::test
