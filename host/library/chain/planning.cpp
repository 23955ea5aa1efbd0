#include "host/library/chain/planning.hpp"

#include <isoforge/error.hpp>
#include <string>

#include "host/library/chain/chain_circuit.hpp"
#include "host/library/schedule/timing.hpp"
#include "host/library/strategy/planners.hpp"

namespace isoforge::core {
namespace {

using strategy::Plan;
using strategy::Problem;

static_assert(ISOFORGE_MAX_CHAIN_STEPS == strategy::max_leaves);

// Past this many threads, there is nothing left to share.
constexpr unsigned max_threads = 256;
// From this degree, a step is most of a chain's work, and threads do better inside it than between steps.
constexpr std::uint32_t degree_worth_threads = 1000;
// More points than this keep every core busy by themselves, so they wait until the walk is over.
constexpr std::size_t most_scheduled_points = 64;
// The executor needs more cores than this to catch up with one thread's circuit.
constexpr unsigned threads_beaten_by_a_circuit = 4;
// On Zen 5, recording a circuit is repaid after 4 walks at 751 bits, and after 60 at 251.
constexpr std::size_t walks_worth_a_circuit = 64;

// "4^152*2".
std::string describe(std::span<const std::uint32_t> degrees) {
    std::string text;
    for (auto run = degrees.begin(); run != degrees.end();) {
        const auto end =
            std::find_if(run, degrees.end(), [&](std::uint32_t degree) { return degree != *run; });
        text += (text.empty() ? "" : "*") + std::to_string(*run);
        if (end - run > 1) text += "^" + std::to_string(end - run);
        run = end;
    }
    return text;
}

// The order of the steps under a plan. A schedule is valid for every order, so a 2 may move to the end.
std::vector<std::uint32_t> order_under(const Plan& plan, const std::vector<std::uint32_t>& degrees) {
    std::vector<std::uint32_t> stated(plan.problem.chain.size());
    std::ranges::transform(plan.problem.chain, stated.begin(), &strategy::LinkCost::degree);
    const auto refuse = [&](const std::string& theirs) {
        return Error(ISOFORGE_WRONG_SCHEDULE,
                     "the schedule is for another chain: it has " + theirs + ", and this degree has the " +
                         std::to_string(degrees.size()) + " steps " + describe(degrees));
    };
    if (std::ranges::all_of(stated, [](std::uint32_t degree) { return degree == 0; })) {
        if (stated.size() != degrees.size()) throw refuse(std::to_string(stated.size()) + " leaves");
        return degrees;
    }
    if (!std::ranges::is_permutation(stated, degrees)) throw refuse("the steps " + describe(stated));
    if (std::erase(stated, 2U) != 0) stated.push_back(2);
    return stated;
}

ChainPlan adopt(const Plan& plan, const std::vector<std::uint32_t>& degrees) {
    std::vector<std::uint32_t> order = order_under(plan, degrees);
    try {
        validate(plan.problem, plan.schedule);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_INVALID_SCHEDULE, std::string("the schedule is not valid: ") + fault.what());
    }
    return {std::move(order), plan};
}

// Any costs do where there is only one strategy.
ChainCosts unit_costs(std::span<const std::uint32_t> degrees) {
    ChainCosts costs;
    for (const std::uint32_t degree : degrees) costs.steps[degree] = {};
    return costs;
}

// Only the degree of most steps is tried in the lanes.
std::vector<double> lane_costs(const Field& f, const Link& link, std::optional<isoforge_lanes> wanted) {
    if (!LaneEvaluator::suits(link)) return {1.0};
    const LaneEvaluator lanes(f, wanted.value_or(ISOFORGE_LANES_AUTO), link.degree());
    const double tile = wanted ? 1 : std::max(measure_lanes(f, lanes, link).gathered, 1.0);
    if (!lanes_pay(tile, lanes.width())) return {1.0};
    std::vector<double> costs;
    for (std::size_t n = 1; n <= lanes.width(); ++n) costs.push_back(std::min(static_cast<double>(n), tile));
    return costs;
}

Problem problem_of(std::span<const std::uint32_t> degrees, const ChainCosts& costs,
                   const ChainOptions& options) {
    Problem problem{.chain = {},
                    .cores = static_cast<int>(options.threads),
                    .pushed = options.points <= most_scheduled_points ? static_cast<int>(options.points) : 0,
                    .sync = costs.sync,
                    .ladder = options.basis != nullptr ? costs.ladder : 0,
                    .lanes = costs.lanes};
    for (const std::uint32_t degree : degrees) {
        const auto cost = costs.steps.find(degree);
        if (cost == costs.steps.end()) throw Error(ISOFORGE_INVALID_COSTS);
        problem.chain.push_back({cost->second.mul, cost->second.iso, degree});
    }
    try {
        check(problem);
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_INVALID_COSTS, fault.what());
    }
    return problem;
}

std::optional<CircuitLanes> circuit_for(const Field& f, std::span<const std::uint32_t> degrees,
                                        const ChainOptions& options) {
    if (!ChainCircuit::suits(f, degrees, options)) return std::nullopt;
    if (options.circuit) return options.circuit;
    const bool is_wanted = !options.planner && !options.lanes && options.walks >= walks_worth_a_circuit;
    // A chain in Fp fills under half of the lanes, and needs twice the length to gain.
    const bool pays = Circuit::pays(f) && f.degree() * f.modulus().size() >= 8;
    if (!is_wanted || options.threads > threads_beaten_by_a_circuit || !pays) return std::nullopt;
    return CircuitLanes::ifma;
}

// A circuit's costs are the lanes that a step fills.
ChainCosts lane_counts(const Field& f, std::span<const std::uint32_t> degrees) {
    const double product = f.degree() == 1 ? 1 : 3;
    const double square = f.degree();
    const double doubling = 4 * product + 2 * square;
    ChainCosts costs;
    for (const std::uint32_t degree : degrees) {
        const auto additions =
            static_cast<double>(degree > 4 ? std::bit_width(find_addition_chain(degree)) : 1);
        costs.steps[degree] = {(1 + additions) * doubling,
                               (degree == 4 ? 6 : 2 * (degree - 1)) * product + 2 * square};
    }
    return costs;
}

}  // namespace

ChainCosts measure_costs(const Field& f, std::span<const std::uint32_t> degrees, const ChainOptions& options,
                         AdaptiveThreads* threads) {
    ChainCosts costs;
    for (const std::uint32_t degree : degrees) {
        if (costs.steps.contains(degree)) continue;
        const Link link(f, degree, false, {options.method});
        costs.steps[degree] = measure_step(f, link);
        if (2 * std::ranges::count(degrees, degree) > std::ssize(degrees)) {
            costs.lanes = lane_costs(f, link, options.lanes);
        }
    }
    if (options.threads > 1) costs.sync = time_hand_over(point_limbs(f), threads);
    if (options.basis != nullptr) costs.ladder = measure_ladder(*options.basis);
    return costs;
}

Planner planner_of(isoforge_planner name, const strategy::Effort& effort) {
    switch (name) {
        case ISOFORGE_PLANNER_AUTO: return nullptr;
        case ISOFORGE_PLANNER_QUICK: return [](const Problem& problem) { return plan_quick(problem); };
        case ISOFORGE_PLANNER_OPTIMAL: return [](const Problem& problem) { return plan_optimal(problem); };
        case ISOFORGE_PLANNER_PCP: return [](const Problem& problem) { return plan_pcp(problem); };
        case ISOFORGE_PLANNER_CCP:
            return [effort](const Problem& problem) { return plan_ccp(problem, effort); };
        case ISOFORGE_PLANNER_PCS:
            return [effort](const Problem& problem) { return plan_pcs(problem, effort); };
        case ISOFORGE_PLANNER_BEST:
            return [effort](const Problem& problem) { return plan_best(problem, effort); };
    }
    throw Error(ISOFORGE_INVALID_OPTION);
}

std::vector<std::uint32_t> steps_of(std::span<const PrimePower> degree) {
    std::vector<std::uint32_t> steps;
    bool ends_in_two = false;
    for (const auto [prime, exponent] : degree) {
        if (prime > ISOFORGE_MAX_DEGREE) throw Error(ISOFORGE_DEGREE_TOO_LARGE);
        const std::uint32_t count = prime == 2 ? exponent / 2 : exponent;
        ends_in_two |= prime == 2 && exponent % 2 != 0;
        if (steps.size() + count + (ends_in_two ? 1 : 0) > ISOFORGE_MAX_CHAIN_STEPS) {
            throw Error(ISOFORGE_CHAIN_TOO_LONG);
        }
        steps.insert(steps.end(), count, prime == 2 ? 4 : prime);
    }
    if (ends_in_two) steps.push_back(2);
    if (steps.empty()) throw Error(ISOFORGE_INVALID_FACTORS);
    return steps;
}

ChainPlan plan_chain(const Field& f, std::span<const PrimePower> degree, ChainOptions options,
                     AdaptiveThreads* threads) {
    std::vector<std::uint32_t> degrees = steps_of(degree);
    const std::uint32_t largest = std::ranges::max(degrees);
    if (largest > 4) plan_isogeny(f, largest, {options.method});  // refuses it before anything is measured
    if (options.plan != nullptr) return adopt(*options.plan, degrees);

    options.threads = std::clamp(options.threads, 1U, max_threads);
    unsigned threads_in_a_step = 1;
    if (degrees.size() == 1 || (!options.planner && largest >= degree_worth_threads)) {
        std::swap(threads_in_a_step, options.threads);
        if (threads_in_a_step > 1) options.points = 0;  // together, they give each thread whole points
    }
    if (!options.planner && options.threads > 1)
        options.threads = std::min(options.threads, available_cores());

    const std::optional<CircuitLanes> circuit = circuit_for(f, degrees, options);
    if (circuit) {
        options.threads = threads_in_a_step = 1;
        options.basis = nullptr;  // its ladder has no head start
        if (!options.costs) options.costs = lane_counts(f, degrees);
    }

    // A last 2 is planned as one more of the last other step, which keeps a chain of one degree quick to
    // plan.
    const bool ends_in_two = degrees.size() > 1 && degrees.back() == 2;
    const auto others = std::span(degrees).first(degrees.size() - (ends_in_two ? 1 : 0));
    if (!options.costs || largest == 2) {
        options.costs = degrees.size() > 2 ? measure_costs(f, others, options, threads) : unit_costs(others);
    }
    Problem problem = problem_of(others, *options.costs, options);
    if (ends_in_two) problem.chain.push_back(problem.chain.back());
    try {
        Plan plan = plan_steps(problem, {.last = ends_in_two ? 1 : 0}, options.planner);
        for (std::size_t i = 0; i < others.size(); ++i) others[i] = plan.problem.chain[i].degree;
        return {std::move(degrees), std::move(plan), threads_in_a_step, circuit};
    } catch (const std::invalid_argument& fault) {
        throw Error(ISOFORGE_CHAIN_TOO_LONG, fault.what());
    }
}

}  // namespace isoforge::core
