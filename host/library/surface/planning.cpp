#include "host/library/surface/planning.hpp"

#include <isoforge/error.hpp>
#include <string>

#include "host/library/schedule/timing.hpp"

namespace isoforge::core {
namespace {

// Past this many threads, there is nothing left to share.
constexpr unsigned most_surface_threads = 256;
// More pairs than this keep every core busy by themselves, so they wait until the walk is over.
constexpr std::size_t most_scheduled_pairs = 64;

// The time does not depend on the values, so zeros do.
double time_push(const ThetaEngine& engine) {
    Slots octets(2, engine.octet_limbs());
    return time_of([&] { engine.push(octets[0], octets[0], octets[1]); });
}

double time_doubling(const ThetaEngine& engine) {
    Slots octets(2, engine.octet_limbs());
    return time_of([&] { engine.double_pair(octets[0], octets[0], octets[1]); });
}

// Wide vectors are slow for their first microseconds, so they get several turns.
bool is_faster(const ThetaEngine& lanes, const ThetaEngine& field) {
    const double to_beat = time_push(field);
    for (int turn = 0; turn < 4; ++turn) {
        if (time_push(lanes) < to_beat) return true;
    }
    return false;
}

void check_length(std::uint32_t steps) {
    if (steps < 2) throw Error(ISOFORGE_CHAIN_NOT_COVERED, "a chain of surfaces has at least 2 steps");
    if (steps > ISOFORGE_MAX_CHAIN_STEPS) throw Error(ISOFORGE_CHAIN_TOO_LONG);
}

void check_schedule(const strategy::Plan& plan, std::uint32_t steps) {
    const std::vector<strategy::LinkCost>& chain = plan.problem.chain;
    if (chain.size() != steps) {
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

std::unique_ptr<ThetaEngine> choose_theta_engine(const Field& f, const SurfaceOptions& options) {
    if (f.degree() != 2) throw Error(ISOFORGE_NO_QUADRATIC_EXTENSION, "a chain of surfaces works over Fp2");
    std::unique_ptr<ThetaEngine> lanes;
    if (options.lanes == ISOFORGE_LANES_AUTO || options.lanes == ISOFORGE_LANES_AVX512_IFMA)
        lanes = make_lane_theta_engine(f, ISOFORGE_LANES_AVX512_IFMA);
    if (!lanes && options.lanes <= ISOFORGE_LANES_AVX512_IFMA)
        lanes = make_lane_theta_engine(f, ISOFORGE_LANES_AVX2);
    std::unique_ptr<ThetaEngine> field = make_field_theta_engine(f);
    return std::move(lanes && (options.insists_on_lanes || is_faster(*lanes, *field)) ? lanes : field);
}

strategy::Problem surface_problem(const ThetaEngine& engine, std::uint32_t steps,
                                  const SurfaceOptions& options, AdaptiveThreads* threads) {
    check_length(steps);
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
        problem.chain.assign(steps, {time_doubling(engine), time_push(engine), 2});
        if (problem.cores > 1) problem.sync = time_hand_over(engine.octet_limbs(), threads);
    }
    try {
        check(problem);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_INVALID_COSTS, fault.what());
    }
    return problem;
}

strategy::Plan plan_surfaces(const ThetaEngine& engine, std::uint32_t steps, SurfaceOptions options,
                             AdaptiveThreads* threads) {
    check_length(steps);
    if (options.plan != nullptr) {
        check_schedule(*options.plan, steps);
        return *options.plan;
    }
    options.threads =
        std::clamp(options.threads, 1U, options.planner ? most_surface_threads : available_cores());
    try {
        return plan_steps(surface_problem(engine, steps, options, threads), {}, options.planner);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_CHAIN_TOO_LONG, fault.what());
    }
}

}  // namespace isoforge::core
