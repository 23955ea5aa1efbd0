#include "host/library/chain/chain.hpp"

#include "bench/support/turns.hpp"
#include "bench/support/yardstick.hpp"
#include "host/library/chain/factors.hpp"
#include "host/library/field/make_field.hpp"
#include "host/library/schedule/timing.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

using core::Instruction;
using core::Limb;

constexpr std::size_t key_points = 3;

// A chain measures for microseconds, which is enough to plan by. A prediction takes longer over it.
template <class Measure>
double least_of(const Measure& measure) {
    double least = measure();
    for (int i = 1; i < 200; ++i) least = std::min(least, measure());
    return least;
}

// The time of a walk does not depend on its values, so they are arbitrary.
class ChainWorkload {
public:
    ChainWorkload(const core::Field& field, core::PrimePower degree) : f_(field), degree_(degree) {
        const core::Link step(f_, degree.prime == 2 ? 4 : degree.prime, false);
        costs_.steps[step.degree()] = {seconds_of_task(Instruction::multiply, step, core::Scale::projective),
                                       seconds_of_task(Instruction::evaluate, step, core::Scale::projective)};
        costs_.sync = least_of([&] { return core::time_hand_over(core::point_limbs(f_)); });
    }

    [[nodiscard]] std::string name() const { return fmt::format("{}^{}", degree_.prime, degree_.exponent); }
    [[nodiscard]] const core::ChainCosts& costs() const { return costs_; }

    [[nodiscard]] std::unique_ptr<core::Chain> chain(const core::ChainOptions& options) const {
        return std::make_unique<core::Chain>(f_, std::span(&degree_, 1), options);
    }

    // Replays the executor's waits, with each kind of task timed alone, and one thread for each core.
    [[nodiscard]] double predicted_ms(const core::Chain& chain) {
        const core::CompiledSchedule& schedule = chain.schedule();
        std::vector<double> ends;
        std::vector<double> clocks(schedule.cores);
        for (const Instruction& task : schedule.instructions) {
            double& clock = clocks[task.core];
            for (const int needed : task.awaits) {
                if (needed != Instruction::nothing) clock = std::max(clock, ends[needed]) + costs_.sync;
            }
            const int domain = task.kind == Instruction::codomain ? task.index + 1 : task.domain;
            const auto scale = schedule.is_normalised[domain] ? core::Scale::affine : core::Scale::projective;
            ends.push_back(clock += seconds_of_task(task.kind, chain.links()[task.index], scale));
        }
        return 1e3 * std::ranges::max(clocks);
    }

private:
    double seconds_of_task(Instruction::Kind kind, const core::Link& like, core::Scale scale) {
        const auto [entry, is_new] = seconds_.try_emplace({kind, like.degree(), scale});
        if (!is_new) return entry->second;
        core::Link link(f_, like.degree(), false);
        core::Slots point(1, core::point_limbs(f_));
        core::ScratchMemory memory(link.scratch_limbs());
        Limb* const p = point[0];
        const core::Scratch scratch = memory.scratch();
        const auto task = [&] {
            if (kind == Instruction::multiply) link.multiply(p, p, p, scale, scratch);
            if (kind == Instruction::evaluate) link.evaluate(p, p, scratch);
            if (kind == Instruction::kernel) link.set_kernel(p, p, scratch);
            if (kind == Instruction::codomain) link.codomain(p, scratch);
            if (kind == Instruction::codomain && scale == core::Scale::affine) make_affine(f_, p, p);
        };
        return entry->second = least_of([&] { return core::time_of(task); });
    }

    const core::Field& f_;
    core::PrimePower degree_;
    core::ChainCosts costs_;
    std::map<std::tuple<Instruction::Kind, std::uint32_t, core::Scale>, double> seconds_;
};

struct Entrant {
    const char* planner;
    std::unique_ptr<core::Chain> chain;
};

std::vector<double> walk_ms(int runs, std::span<const Entrant> entrants) {
    std::vector<Limb> points(key_points * core::point_limbs(entrants.front().chain->field()), 1);
    std::vector<std::function<void()>> walks;
    walks.reserve(entrants.size());
    for (const Entrant& entrant : entrants) {
        walks.emplace_back([&] {
            entrant.chain->walk(points.data(), points.data(), key_points, points.data(), points.data());
        });
    }
    std::vector<double> times = least_seconds_in_turns(runs, walks);
    for (double& time : times) time *= 1e3;
    return times;
}

class ChainSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.text("--prime", "PRIME", prime_,
                     "Its chains are the first two prime powers of p + 1 (default: sike-p751)");
        options.number("--runs", runs_, 1, 10'000, "Walks to time; the least counts (default: 40)");
        options.number("--iterations", moves_, 1, UINT32_MAX, "Moves of the planner best (default: 100000)");
    }

    int run(cli::Format format) override {
        const Integer p = parse_prime(prime_);
        const auto field = core::make_field(limbs_of(p), {.degree = 2});
        std::vector<ChainWorkload> workloads;
        for (const core::PrimePower& degree : first_two_factors(p + 1))
            workloads.emplace_back(*field, degree);
        compare_planners(workloads).print(format);
        crowd_cores(workloads).print(format);
        compare_lanes(*field, workloads).print(format);
        return cli::done;
    }

private:
    static std::vector<core::PrimePower> first_two_factors(const Integer& order) {
        std::vector<core::PrimePower> factors = core::factor_vartime(limbs_of(order), 64).factors;
        while (factors.size() > 2) factors.pop_back();
        return factors;
    }

    [[nodiscard]] cli::Table compare_planners(std::vector<ChainWorkload>& workloads) const {
        constexpr std::pair<const char*, isoforge_planner> planners[] = {
            {"optimal", ISOFORGE_PLANNER_OPTIMAL},
            {"pcp", ISOFORGE_PLANNER_PCP},
            {"pcs", ISOFORGE_PLANNER_PCS},
            {"quick", ISOFORGE_PLANNER_QUICK},
            {"best", ISOFORGE_PLANNER_BEST}};
        cli::Table table("A walk that pushes three points, ms; past the cores of this machine, a projection",
                         {{"degree", "degree"},
                          {"planner", "planner"},
                          {"cores", "cores"},
                          {"model_ms", "planner's cost"},
                          {"predicted_ms", "predicted"},
                          {"measured_ms", "measured"},
                          {"ratio", "measured / predicted"}});
        for (ChainWorkload& workload : workloads) {
            std::vector<Entrant> entrants;
            for (const unsigned cores : {1, 2, 4, 8}) {
                for (const auto& [name, planner] : planners) {
                    if ((planner == ISOFORGE_PLANNER_OPTIMAL) != (cores == 1)) continue;
                    const strategy::Effort effort{.iterations =
                                                      planner == ISOFORGE_PLANNER_BEST ? moves_ : 50};
                    entrants.push_back({name, workload.chain({.threads = cores,
                                                              .points = key_points,
                                                              .planner = core::planner_of(planner, effort),
                                                              .costs = workload.costs()})});
                }
            }
            const auto fits = [](const Entrant& entrant) {
                return entrant.chain->threads() <= core::available_cores();
            };
            const auto measured =
                walk_ms(runs_, {entrants.begin(), std::ranges::partition_point(entrants, fits)});
            for (std::size_t i = 0; i < entrants.size(); ++i) {
                const core::Chain& chain = *entrants[i].chain;
                const double predicted = workload.predicted_ms(chain);
                std::vector<cli::Cell> row{workload.name(), entrants[i].planner, chain.threads(),
                                           1e3 * chain.plan().cost, predicted};
                if (i < measured.size())
                    row.insert(row.end(), {measured[i], {measured[i] / predicted, "{:.2f}"}});
                table.add(std::move(row));
            }
        }
        return table;
    }

    [[nodiscard]] cli::Table crowd_cores(const std::vector<ChainWorkload>& workloads) const {
        cli::Table table(
            fmt::format("Eight threads on {} cores; two threads here do {:.2f} times the work of one",
                        core::available_cores(), two_thread_capacity()),
            {{"degree", "degree"},
             {"planner", "planner"},
             {"threads", "threads used"},
             {"create_ms", "creating, ms"},
             {"ms", "walk, ms"},
             {"over_one_thread", "over one thread"}});
        for (const ChainWorkload& workload : workloads) {
            const auto make = [&](unsigned threads, isoforge_planner planner) {
                return workload.chain(
                    {.threads = threads, .points = key_points, .planner = core::planner_of(planner)});
            };
            const std::array entrants{Entrant{"default", make(1, ISOFORGE_PLANNER_AUTO)},
                                      Entrant{"default", make(8, ISOFORGE_PLANNER_AUTO)},
                                      Entrant{"quick", make(8, ISOFORGE_PLANNER_QUICK)}};
            const std::vector<double> ms = walk_ms(runs_, entrants);
            for (std::size_t i = 1; i < entrants.size(); ++i) {
                const unsigned threads = entrants[i].chain->threads();
                const double creating = least_seconds(3, [&] { make(threads, ISOFORGE_PLANNER_QUICK); });
                table.add({workload.name(),
                           entrants[i].planner,
                           threads,
                           1e3 * creating,
                           ms[i],
                           {ms[i] / ms[0], "{:.2f}"}});
            }
        }
        return table;
    }

    static cli::Table compare_lanes(const core::Field& field, const std::vector<ChainWorkload>& workloads) {
        constexpr std::size_t many = 64;
        cli::Table table("Evaluations in vector lanes, as time a point over that without them",
                         {{"degree", "degree"},
                          {"lanes", "lanes"},
                          {"gathered", "inside a schedule"},
                          {"resident", "through a whole chain"}});
        for (const ChainWorkload& workload : workloads) {
            const auto plain = workload.chain({.costs = workload.costs()});
            const core::Link& link = plain->links()[plain->links().size() / 2];
            if (!core::LaneEvaluator::suits(link)) continue;
            const core::LaneEvaluator lanes(field, ISOFORGE_LANES_AUTO, link.degree());
            const auto wide = workload.chain({.costs = workload.costs(), .lanes = ISOFORGE_LANES_AUTO});
            std::vector<Limb> points(many * core::point_limbs(field));
            const auto push = [&](core::Chain& chain) { chain.evaluate(points.data(), points.data(), many); };
            const auto seconds = least_seconds_in_turns(8, {[&] { push(*wide); }, [&] { push(*plain); }});
            std::vector<double> gathered(51);
            std::ranges::generate(gathered, [&] { return measure_lanes(field, lanes, link).gathered; });
            std::ranges::sort(gathered);
            table.add({workload.name(),
                       lanes.name(),
                       {gathered[gathered.size() / 2] / static_cast<double>(lanes.width()), "{:.2f}"},
                       {seconds[0] / seconds[1], "{:.2f}"}});
        }
        return table;
    }

    std::string prime_ = "sike-p751";
    int runs_ = 40;
    std::uint64_t moves_ = 100'000;
};

const cli::Registration<ChainSuite> chain_suite(
    "chain", "Chains: predicted against measured time, crowded cores, and lanes",
    "isoforge-bench chain --prime sike-p434");

}  // namespace
}  // namespace isoforge::bench
