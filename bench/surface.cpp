// Chains of surfaces at the lengths and primes of SQIsign. Their time does not depend on the values, so zeros
// do.
#include <deque>

#include "bench/support/turns.hpp"
#include "host/library/field/make_field.hpp"
#include "host/library/surface/surface_chain.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

class SurfaceSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.text("--prime", "PRIME", prime_, "One prime, in place of SQIsign's three");
        options.number("--steps", steps_, 2, ISOFORGE_MAX_CHAIN_STEPS,
                       "The length of its chain (default: 128)");
        options.number("--push", points_, 0, 1000, "Points to push (default: none)");
        options.number("--runs", runs_, 1, 10'000, "Walks to time; the least counts (default: 40)");
    }

    int run(cli::Format format) override {
        if (prime_) {
            time_chains(*prime_, steps_.value_or(128));
        } else {
            time_chains("sqisign-248", steps_.value_or(126));
            time_chains("sqisign-376", steps_.value_or(192));
            time_chains("sqisign-500", steps_.value_or(253));
        }
        table_.print(format);
        return cli::done;
    }

private:
    void time_chains(const std::string& prime, std::uint32_t n) {
        const auto field = core::make_field(limbs_of(parse_prime(prime)), {.degree = 2});
        const std::vector<core::Limb> zeros(6 * (points_ + 2) * field->limbs());
        std::vector<core::Limb> images = zeros;
        std::deque<core::SurfaceChain> chains;  // for each engine, on one thread and then on two
        std::vector<core::SurfaceOptions> engines;
        std::vector<std::function<void()>> walks;
        for (const auto lanes :
             {ISOFORGE_LANES_PORTABLE_52, ISOFORGE_LANES_AVX2, ISOFORGE_LANES_AVX512_IFMA}) {
            if (lanes != ISOFORGE_LANES_PORTABLE_52 && !core::make_lane_theta_engine(*field, lanes)) continue;
            core::SurfaceOptions options{.points = points_, .lanes = lanes, .insists_on_lanes = true};
            engines.push_back(options);
            for (options.threads = 1; options.threads <= 2; ++options.threads) {
                walks.emplace_back([&, chain = &chains.emplace_back(*field, n, options)] {
                    chain->walk(images.data(), zeros.data(), points_, zeros.data(), n, 2, zeros.data());
                });
            }
        }
        const std::vector<double> seconds = least_seconds_in_turns(runs_, walks);
        for (std::size_t i = 0; i < engines.size(); ++i) {
            const core::ThetaEngine& engine = chains[2 * i].engine();
            const double alone = seconds[2 * i];
            const double creation = least_seconds(5, [&] { core::SurfaceChain(*field, n, engines[i]); });
            const auto projected = projected_speed_ups(engine, static_cast<int>(n));
            table_.add({prime,
                        n,
                        engine.name(),
                        1e3 * alone,
                        {seconds[0] / alone, "{:.2f}"},
                        1e3 * creation,
                        {alone / seconds[2 * i + 1], "{:.2f}"},
                        {projected[0], "{:.2f}"},
                        {projected[1], "{:.2f}"},
                        {projected[2], "{:.2f}"}});
        }
    }

    // On 2, 4 and 8 cores.
    [[nodiscard]] std::vector<double> projected_speed_ups(const core::ThetaEngine& engine, int n) const {
        strategy::Problem problem =
            core::surface_problem(engine, n, {.threads = 2, .points = points_}, nullptr, runs_);
        problem.cores = 1;
        const double alone = core::plan_surfaces_in_blocks(problem).cost;
        std::vector<double> speed_ups;
        for (problem.cores = 2; problem.cores <= 8; problem.cores *= 2)
            speed_ups.push_back(alone / core::plan_surfaces_in_blocks(problem).cost);
        return speed_ups;
    }

    std::optional<std::string> prime_;
    std::optional<std::uint32_t> steps_;
    std::size_t points_ = 0;
    int runs_ = 40;
    cli::Table table_{"(2^n,2^n)-isogenies. The last three speed-ups are projected from measured costs.",
                      {{"prime", "prime"},
                       {"n", "n"},
                       {"engine", "engine"},
                       {"ms", "ms"},
                       {"gain_over_field", "x field"},
                       {"create_ms", "create ms"},
                       {"two_threads", "2 threads"},
                       {"projected_2", "2 cores"},
                       {"projected_4", "4 cores"},
                       {"projected_8", "8 cores"}}};
};

const cli::Registration<SurfaceSuite> surface_suite("surface",
                                                    "Chains of surfaces, in the field and in vector lanes",
                                                    "isoforge-bench surface --prime sqisign-248 --steps 246");

}  // namespace
}  // namespace isoforge::bench
