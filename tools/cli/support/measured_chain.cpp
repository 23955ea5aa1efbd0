#include "tools/cli/support/measured_chain.hpp"

#include <fmt/format.h>

#include <cmath>
#include <isoforge/error.hpp>

#include "host/library/chain/factors.hpp"
#include "host/library/chain/planning.hpp"
#include "host/library/surface/planning.hpp"
#include "host/toolkit/number/factors.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "host/toolkit/number/presets.hpp"
#include "host/toolkit/timing/clock.hpp"

namespace isoforge::cli {
namespace {

// A chain measures once, for microseconds. A plan that will be kept is worth the least of many such times.
core::ChainCosts steady_costs(const core::Field& f, std::span<const std::uint32_t> degrees, unsigned cores) {
    constexpr double seconds = 0.2;
    constexpr std::size_t most_rounds = 200;
    const Stopwatch watch;
    core::ChainCosts least = core::measure_costs(f, degrees, {.threads = cores}, nullptr);
    std::vector<std::vector<double>> lanes{least.lanes};
    while (watch.seconds() < seconds && lanes.size() < most_rounds) {
        const core::ChainCosts costs = core::measure_costs(f, degrees, {.threads = cores}, nullptr);
        for (auto& [degree, step] : least.steps) {
            step.mul = std::min(step.mul, costs.steps.at(degree).mul);
            step.iso = std::min(step.iso, costs.steps.at(degree).iso);
        }
        least.sync = std::min(least.sync, costs.sync);
        lanes.push_back(costs.lanes);
    }
    // These are ratios, which noise moves both ways.
    std::ranges::sort(lanes, {}, [](const auto& costs) { return costs.back() / costs.size(); });
    least.lanes = lanes[lanes.size() / 2];
    return least;
}

double whole_ns(double seconds) { return std::ceil(seconds * 1e9); }

}  // namespace

void MeasuredChain::declare(Options& options) {
    options.text("--prime,--p", "PRIME", prime_, "Measure the costs in this prime's field, in ns");
    options.text("--degree", "N", degree_, "The degree of that chain, such as 2^216");
    options.number("--surface", surface_steps_, 2, ISOFORGE_MAX_CHAIN_STEPS,
                   "Or the steps of a chain of (2,2)-isogenies");
    options.choice("--ext", extension_, {{"1", 1}, {"2", 2}},
                   "Its field: Fp or Fp2 (default: 2, if p = 3 mod 4)");
    fields_.declare(options);
}

std::vector<std::uint32_t> MeasuredChain::steps(const Integer& p) const {
    if (!degree_) {
        throw InputError("--prime needs the chain's --degree, such as a divisor of p + 1 = {}",
                         excerpt(factor(p + 1).to_short_string()));
    }
    const Integer degree = parse_integer(*degree_);
    const std::string typed = excerpt(*degree_);
    if (degree < 2) throw InputError("--degree: {} is below 2", typed);
    if (bit_length(degree) > extension_ * bit_length(p) + 1)
        throw InputError("--degree: {} is too large for a point over this field", typed);
    const core::Factorisation found = core::factor_vartime(limbs_of(degree));
    if (!found.is_complete) throw InputError("--degree: {} has a prime factor past the limit of 2^26", typed);
    if ((p + 1) % degree != 0 && (p - 1) % degree != 0)
        fmt::print(stderr, "warning: the degree {} divides neither p + 1 nor p - 1\n", typed);
    return core::steps_of(found.factors);
}

// Two points of a product count as one, as the two generators do.
void MeasuredChain::measure_surfaces(strategy::Problem& problem, const core::Field& field) const {
    constexpr int measurements = 200;
    if (degree_) throw InputError("--degree and --surface exclude each other");
    const core::SurfaceOptions options{.threads = static_cast<unsigned>(problem.cores)};
    const strategy::Problem measured = core::surface_problem(*core::choose_theta_engine(field, options),
                                                             *surface_steps_, options, nullptr, measurements);
    const strategy::LinkCost& step = measured.chain.front();
    problem.chain.assign(measured.chain.size(), {whole_ns(step.mul), whole_ns(step.iso), step.degree});
    problem.sync = whole_ns(measured.sync);
    problem.pushed = (problem.pushed + 1) / 2;
}

void MeasuredChain::measure(strategy::Problem& problem, strategy::Order order) try {
    if (!prime_)
        throw InputError(
            "--degree, --surface and --ext need a --prime, in whose field the costs are measured");
    const Integer p = parse_prime(*prime_);
    if (extension_ == 0) extension_ = p % 4 == 3 ? 2 : 1;
    const auto field = fields_.field_of(*prime_, extension_);
    if (surface_steps_) return measure_surfaces(problem, *field);
    std::vector<std::uint32_t> degrees = steps(p);
    ends_in_two_ = degrees.size() > 1 && degrees.back() == 2;
    if (ends_in_two_) degrees.pop_back();

    const core::ChainCosts costs = steady_costs(*field, degrees, problem.cores);
    for (const std::uint32_t degree : degrees) {
        const strategy::LinkCost& step = costs.steps.at(degree);
        problem.chain.push_back({whole_ns(step.mul), whole_ns(step.iso), degree});
    }
    problem.sync = whole_ns(costs.sync);
    problem.lanes = costs.lanes;
    for (double& cost : problem.lanes) cost = std::round(100 * cost) / 100;
    if (!ends_in_two_) return;
    if (order == strategy::Order::free) problem = strategy::reordered(problem);
    problem.chain.push_back(problem.chain.back());
} catch (const Error& error) {
    if (error.status() == ISOFORGE_OUT_OF_MEMORY) throw;
    throw InputError("{}", error.what());
}

void MeasuredChain::label_last_step(strategy::Plan& plan) const {
    if (!ends_in_two_) return;
    plan.problem.chain.back().degree = 2;
    plan.cost = strategy::cost(plan.problem, plan.schedule);
}

std::string MeasuredChain::description() const {
    return fmt::format("ns, in {} of {}", extension_ == 2 ? "Fp2" : "Fp", plain_expression(*prime_));
}

void MeasuredChain::print_costs(const strategy::Problem& problem) const {
    const auto line = [](const std::string& what, const std::string& text) {
        fmt::print("{:<18}{}\n", what, text);
    };
    line("measured", description());
    std::map<std::uint32_t, strategy::LinkCost> steps;
    for (const strategy::LinkCost& step : problem.chain) steps[step.degree] = step;
    for (const auto& [degree, step] : steps) {
        const auto count = std::ranges::count(problem.chain, step);
        line(surface_steps_ ? "(2,2)-isogenies" : fmt::format("degree {}", degree),
             fmt::format("{} step{}: {:.0f} a multiplication, {:.0f} an evaluation", count,
                         count == 1 ? "" : "s", step.mul, step.iso));
    }
    if (problem.cores > 1) line("hand-over", fmt::format("{:g}", problem.sync));
    if (problem.width() > 1)
        line("lanes",
             fmt::format("{:g} evaluations' time for {} at once", problem.lanes.back(), problem.width()));
}

}  // namespace isoforge::cli
