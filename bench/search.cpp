#include <sys/resource.h>

#include "bench/search/baseline.hpp"
#include "bench/search/spaces.hpp"
#include "bench/support/gpu_options.hpp"
#include "bench/support/simulator.hpp"
#include "bench/support/timing.hpp"
#include "bench/support/yardstick.hpp"
#include "host/finder/search/cpu/searcher.hpp"
#include "host/finder/search/run.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

using namespace cli;
using search::Method;
using search::Space;

Space longest(std::uint32_t smooth) {
    return search::make_space(search::odd_primes_up_to(smooth), 2090, 2100, 32);
}

class SearchSuite : public Command {
public:
    void declare(Options& options) override {
        options.choice("--backend", backend_,
                       {{"all", Backend::automatic}, {"cpu", Backend::cpu}, {"cuda", Backend::cuda}},
                       "What to measure (default: the CPU, and the GPUs if there are any)");
        options.number("--runs", runs_, 1, 100,
                       "Runs of each search, of which the fastest counts (default: 2)");
        declare_small(options, small_);
    }

    int run(Format format) override {
        const std::vector<gpu::DeviceInfo> gpus = choose_gpus(backend_);
        if (small_) {
            baseline_ = baseline_rate(search::Estimator(wide_space(5)));
            measure(wide_space(11), Method::sieve, make_engine(Method::sieve, 32, gpus, 1));
            measure(wide_space(5), Method::brute, make_engine(Method::brute, 32, gpus, 1));
            rates_.print(format);
            return done;
        }
        if (!gpus.empty() && gpus[0].simulated()) {
            count_instructions();
        } else {
            baseline_ = baseline_rate(search::Estimator(wide_space(19)));
            rates_.add({wide_space(19).description(),
                        32,
                        "baseline",
                        "1 CPU thread",
                        {},
                        {},
                        {},
                        baseline_,
                        Cell(1.0)});
            if (backend_ != Backend::cuda) measure_cpu();
            if (!gpus.empty()) measure_gpus(gpus);
            rates_.print(format);
            rusage usage{};
            getrusage(RUSAGE_SELF, &usage);
            figures_.add({"peak host memory, MB", usage.ru_maxrss / 1024});
        }
        figures_.print(format);
        return done;
    }

private:
    // Returns candidates a second.
    double measure(const Space& space, Method method, const SearchEngine& engine) {
        std::size_t hits = 0;
        const double seconds =
            least_seconds(runs_, [&] { hits = search::find_hits(space, engine.searchers).size(); });
        const double candidates = search::Estimator(space).candidates();
        const double rate = candidates / seconds;
        rates_.add({space.description(), space.word_bits, method == Method::sieve ? "sieve" : "brute",
                    engine.description, candidates, hits, seconds, rate, Cell(rate / baseline_, "{:.0f}")});
        return rate;
    }

    void measure_cpu() {
        const auto on_threads = [&](const Space& space, Method method, unsigned threads) {
            return measure(space, method, make_engine(method, space.word_bits, {}, threads));
        };
        const double one = on_threads(wide_space(19), Method::sieve, 1);
        const double two = on_threads(wide_space(19), Method::sieve, 2);
        const double capacity = two_thread_capacity();
        figures_.add({"two threads over one", two / one});
        figures_.add({"the machine's two-thread capacity", capacity});
        figures_.add({"share of that capacity", two / one / capacity});

        on_threads(narrow_space(43, 154), Method::sieve, 1);
        on_threads(narrow_space(127, 200), Method::sieve, 1);
        on_threads(longest(11), Method::sieve, 1);
        on_threads(wide_space(13, 16), Method::sieve, 1);
        on_threads(wide_space(11), Method::brute, 1);
        measure(
            wide_space(17), Method::sieve,
            {search::cpu_searchers(Method::sieve, 1, search::portable_kernels), "1 CPU thread (portable)"});
    }

    void measure_gpus(const std::vector<gpu::DeviceInfo>& gpus) {
        const SearchEngine sieve = make_engine(Method::sieve, 32, gpus, 0);
        for (const Space& space : {wide_space(19), wide_space(23), wide_space(29), narrow_space(43, 154),
                                   narrow_space(61, 154), narrow_space(127, 185), longest(17)}) {
            measure(space, Method::sieve, sieve);
        }
        measure(wide_space(17), Method::brute, make_engine(Method::brute, 32, gpus, 0));
    }

    void count_instructions() {
        const auto count = [&](const char* options, const Space& space) {
            const SimulatedRun run = simulate_isoforge(fmt::format("search {} --csv", options));
            figures_.add({fmt::format("PTX instructions a candidate, simulated: {}", space.description()),
                          run.instructions / search::Estimator(space).candidates()});
        };
        count("--smooth 13 --bits 353:479", wide_space(13));
        count("--smooth 127 --multiple-of 3^200 --bits 374:382", narrow_space(127, 200));
    }

    Backend backend_ = Backend::automatic;
    int runs_ = 2;
    bool small_ = false;
    double baseline_ = 0;
    Table rates_{"Search rates",
                 {{"space", "space"},
                  {"word", "word"},
                  {"method", "method"},
                  {"backend", "on"},
                  {"candidates", "candidates"},
                  {"hits", "hits"},
                  {"seconds", "seconds"},
                  {"rate", "a second"},
                  {"over_baseline", "x baseline"}}};
    Table figures_{"Search figures", {{"figure", "figure"}, {"value", "value"}}};
};

const Registration<SearchSuite> search_suite("search", "The zero-word search, against the plain one",
                                             "isoforge-bench search --backend cpu");

}  // namespace
}  // namespace isoforge::bench
