#include "bench/support/gpu_options.hpp"
#include "bench/support/simulator.hpp"
#include "host/finder/driver/cores.hpp"
#include "host/finder/hunt/forecast.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/run.hpp"
#include "tools/cli/search/hunt_engine.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

using namespace cli;

search::Space smooth(std::uint32_t bound, unsigned min_bits, unsigned max_bits, unsigned word_bits) {
    return search::make_space(search::odd_primes_up_to(bound), min_bits, max_bits, word_bits);
}

class HuntSuite : public Command {
public:
    void declare(Options& options) override {
        declare_backend(options, backend_);
        options.positive("--seconds", "T", seconds_,
                         "Of each hunt (default: 5). On one core, 200 zero 64-bit words take about a minute");
        declare_small(options, small_);
    }

    int run(Format format) override {
        const std::vector<gpu::DeviceInfo> gpus = choose_gpus(backend_);
        if (small_) {
            seconds_ = std::min(seconds_, 0.1);
            measure("zero 32-bit word", {smooth(53, 374, 382, 32), 1, false, {}}, gpus, 1);
            rates_.print(format);
            return done;
        }
        if (!gpus.empty() && gpus[0].simulated()) return count_instructions(format);

        // One thread on the CPU. A GPU gets as many as confirm its suspects.
        const unsigned threads = gpus.empty() ? 1 : driver::default_threads();
        measure("zero 32-bit word, prime", {smooth(53, 374, 382, 32), 1, false, 384}, gpus, threads);
        measure("zero 64-bit word", {smooth(127, 370, 384, 64), 1, false, {}}, gpus, threads);
        measure("the same, by divisors", {smooth(127, 370, 384, 64), 1, false, {}}, gpus, threads,
                hunt::Sampling::divisors);
        measure("two zero 32-bit words", {smooth(127, 370, 384, 32), 2, false, {}}, gpus, threads);
        measure("five zero 16-bit words", {smooth(541, 740, 766, 16), 5, false, {}}, gpus, threads);
        measure("three zero 32-bit words", {smooth(541, 370, 384, 32), 3, false, {}}, gpus, threads);
#ifdef ISOFORGE_HAS_FPLLL
        if (gpus.empty())
            measure("unit 64-bit word, prime", {smooth(127, 370, 382, 64), 1, true, 384}, {}, 1);
#endif
        rates_.print(format);
        return done;
    }

private:
    void measure(const char* name, const hunt::Goal& goal, const std::vector<gpu::DeviceInfo>& gpus,
                 unsigned threads, std::optional<hunt::Sampling> method = {}) {
        const HuntEngine engine =
            make_hunt_engine(goal, 1, method ? *method : hunt::best_sampling(goal), gpus, threads);
        const hunt::Tally tally =
            hunt::run_hunt(goal, engine.hunters, {UINT64_MAX, seconds_}, false, [](const Integer&) {}).tally;
        rates_.add({name, goal.space.description(), engine.description, tally.seconds,
                    tally.tries / tally.seconds, tally.hits, tally.families,
                    goal.unit_word ? Cell() : Cell(engine.families_a_try * tally.tries)});
    }

    // Each thread of the kernel tries every t. The count includes the small hunt that checks the device.
    static int count_instructions(Format format) {
        struct Load {
            const char* name;
            hunt::Goal goal;
            hunt::Sampling method;
        };
        Table table("PTX instructions of a hunt, simulated",
                    {{"goal", "goal"}, {"word", "a word"}, {"family", "an unrelated hit, by the model"}});
        for (const auto& [name, goal, method] :
             {Load{"zero 64-bit word", {smooth(127, 370, 384, 64), 1, false, {}}, hunt::Sampling::fractions},
              Load{"the same, by divisors",
                   {smooth(127, 370, 384, 64), 1, false, {}},
                   hunt::Sampling::divisors},
              Load{"three zero 32-bit words",
                   {smooth(541, 370, 384, 32), 3, false, {}},
                   hunt::Sampling::fractions}}) {
            const SimulatedRun run = simulate_isoforge(
                fmt::format("hunt --smooth {} --bits 370:384 --word {} --zero-words {} --method {} --seed 1 "
                            "--seconds 1 --threads 1 --json",
                            goal.space.primes.back(), goal.space.word_bits, goal.zero_words,
                            method == hunt::Sampling::fractions ? "fractions" : "divisors"));
            const hunt::SamplingPlan plan(goal, 1, method);
            const double a_word = run.instructions / (run.threads * plan.t.size());
            table.add({name, a_word, a_word / plan.families_a_word});
        }
        table.print(format);
        return done;
    }

    Backend backend_ = Backend::automatic;
    double seconds_ = 5;
    bool small_ = false;
    Table rates_{"Hunt rates",
                 {{"goal", "goal"},
                  {"space", "space"},
                  {"backend", "on"},
                  {"seconds", "seconds"},
                  {"rate", "tries a second"},
                  {"hits", "hits"},
                  {"families", "unrelated"},
                  {"model_families", "by the model"}}};
};

const Registration<HuntSuite> hunt_suite("hunt", "The sampling search",
                                         "isoforge-bench hunt --backend cpu --seconds 60");

}  // namespace
}  // namespace isoforge::bench
