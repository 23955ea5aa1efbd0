#include "host/library/surface/planning.hpp"

#include <isoforge/error.hpp>
#include <string>

#include "host/library/schedule/timing.hpp"
#include "host/library/strategy/blocks.hpp"

namespace isoforge::core {
namespace {

// Past this many threads, there is nothing left to share.
constexpr unsigned most_surface_threads = 256;
// More pairs than this keep every core busy by themselves, so they wait until the walk is over.
constexpr std::size_t most_scheduled_pairs = 64;
// A step and its share of the reciprocals: 1.4 in the field and 2.3 in the IFMA lanes, on Zen 5.
constexpr double pushes_in_a_kernel = 2;

// The time does not depend on the values, so zeros do.
double time_push(const ThetaEngine& engine) {
    Slots octets(2, engine.octet_limbs());
    return time_of([&] { engine.push(octets[0], octets[0], octets[1]); });
}

double time_doubling(const ThetaEngine& engine) {
    Slots octets(2, engine.octet_limbs());
    return time_of([&] { engine.double_pair(octets[0], octets[0], octets[1]); });
}

// About what a chain of some hundred steps does for each.
double time_average_step(const ThetaEngine& engine) {
    Slots octets(2, 2 * engine.octet_limbs());
    ScratchMemory memory(engine.scratch_limbs());
    return time_of([&] {
        engine.double_halves(octets[0], octets[0], memory.scratch());
        engine.find_step(octets[1], octets[0], memory.scratch());
        engine.find_reciprocals(octets[0], octets[1]);
        for (int i = 0; i < 2; ++i) engine.double_pair(octets[0], octets[0], octets[1]);
        for (int i = 0; i < 4; ++i) engine.push(octets[0], octets[0], octets[1]);
    });
}

// Wide vectors are slow for their first microseconds, and another thread may share the core for a while.
bool is_faster(const ThetaEngine& lanes, const ThetaEngine& field) {
    constexpr double clear_gain = 1.5;
    double in_lanes = strategy::infinity;
    double in_field = strategy::infinity;
    for (int turn = 0; turn < 3; ++turn) {
        in_field = std::min(in_field, time_average_step(field));
        in_lanes = std::min(in_lanes, time_average_step(lanes));
        if (clear_gain * in_lanes < in_field) break;
    }
    return in_lanes < in_field;
}

void check_schedule(const strategy::Plan& plan, int steps) {
    const std::vector<strategy::LinkCost>& chain = plan.problem.chain;
    if (std::ssize(chain) != steps) {
        throw Error(ISOFORGE_WRONG_SCHEDULE, "the schedule is for another chain: it has " +
                                                 std::to_string(chain.size()) + " leaves, and this one has " +
                                                 std::to_string(steps) + " steps");
    }
    if (std::ranges::any_of(chain, [](const auto& link) { return link.degree != 0 && link.degree != 2; }))
        throw Error(ISOFORGE_WRONG_SCHEDULE, "the schedule is for another chain: not all its degrees are 2");
    try {
        validate(plan.problem, plan.schedule);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_INVALID_SCHEDULE, std::string("the schedule is not valid: ") + fault.what());
    }
}

}  // namespace

int checked_length(std::uint32_t steps) {
    if (steps < 2) throw Error(ISOFORGE_CHAIN_NOT_COVERED, "a chain of surfaces has at least 2 steps");
    if (steps > ISOFORGE_MAX_CHAIN_STEPS) throw Error(ISOFORGE_CHAIN_TOO_LONG);
    return static_cast<int>(steps);
}

std::unique_ptr<ThetaEngine> choose_theta_engine(const Field& f, const SurfaceOptions& options) {
    if (f.degree() != 2) throw Error(ISOFORGE_NO_QUADRATIC_EXTENSION, "a chain of surfaces works over Fp2");
    std::unique_ptr<ThetaEngine> lanes;
    if ((options.lanes == ISOFORGE_LANES_AUTO && f.allows_ifma()) ||
        options.lanes == ISOFORGE_LANES_AVX512_IFMA)
        lanes = make_lane_theta_engine(f, ISOFORGE_LANES_AVX512_IFMA);
    if (!lanes && options.lanes <= ISOFORGE_LANES_AVX512_IFMA)
        lanes = make_lane_theta_engine(f, ISOFORGE_LANES_AVX2);
    std::unique_ptr<ThetaEngine> field = make_field_theta_engine(f);
    return std::move(lanes && (options.insists_on_lanes || is_faster(*lanes, *field)) ? lanes : field);
}

strategy::Problem surface_problem(const ThetaEngine& engine, int steps, const SurfaceOptions& options,
                                  AdaptiveThreads* threads, int measurements) {
    const auto least_of = [measurements](FunctionRef<double()> measure) {
        double least = measure();
        for (int i = 1; i < measurements; ++i) least = std::min(least, measure());
        return least;
    };
    const std::size_t pairs = options.points / 2 + options.points % 2;
    strategy::Problem problem{.chain = {},
                              .cores = static_cast<int>(options.threads),
                              .pushed = pairs <= most_scheduled_pairs ? static_cast<int>(pairs) : 0};
    if (options.costs) {
        const auto cost = options.costs->steps.find(2);
        if (cost == options.costs->steps.end()) throw Error(ISOFORGE_INVALID_COSTS);
        problem.chain.assign(steps, {cost->second.mul, cost->second.iso, 2});
        problem.sync = options.costs->sync;
    } else {
        problem.chain.assign(steps, {least_of([&] { return time_doubling(engine); }),
                                     least_of([&] { return time_push(engine); }), 2});
        if (problem.cores > 1)
            problem.sync = least_of([&] { return time_hand_over(engine.octet_limbs(), threads); });
    }
    try {
        check(problem);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_INVALID_COSTS, fault.what());
    }
    return problem;
}

strategy::Plan plan_surfaces_in_blocks(const strategy::Problem& problem) {
    return plan_in_blocks(problem, pushes_in_a_kernel * problem.chain.front().iso);
}

strategy::Plan plan_surfaces(const ThetaEngine& engine, int steps, SurfaceOptions options,
                             AdaptiveThreads* threads) {
    if (options.plan != nullptr) {
        check_schedule(*options.plan, steps);
        return *options.plan;
    }
    options.threads =
        std::clamp(options.threads, 1U, options.planner ? most_surface_threads : available_cores());
    try {
        const strategy::Problem problem = surface_problem(engine, steps, options, threads);
        return options.planner ? options.planner(problem) : plan_surfaces_in_blocks(problem);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_CHAIN_TOO_LONG, fault.what());
    }
}

}  // namespace isoforge::core
