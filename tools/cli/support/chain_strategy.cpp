#include "tools/cli/support/chain_strategy.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "tools/cli/support/schedule_file.hpp"

namespace isoforge::cli {

void ChainStrategy::declare(Options& options) {
    options.add(
        "--planner,--strategy", "NAME|FILE",
        "A planner of `isoforge strategy`, which plans for all the threads, or a schedule that it saved "
        "(default: a quick plan, for as many threads as there are cores)",
        [this](const std::string& value) { read(value); }, Options::optional);
    options.number("--iterations", request_.effort.iterations, 1, UINT32_MAX,
                   "The effort of that planner, as in `isoforge strategy`");
}

void ChainStrategy::read(const std::string& value) {
    const auto& names = strategy::method_names;
    if (const auto found = std::ranges::find(names, lower_case(value)); found != names.end()) {
        request_.method = static_cast<strategy::PlanningMethod>(found - names.begin());
        has_planner_ = true;
    } else if (std::filesystem::exists(value)) {
        saved_plan_ = load_schedule(value);
    } else {
        throw InputError("{} is neither a file nor one of {}", excerpt(value), fmt::join(names, ", "));
    }
}

void ChainStrategy::check() const {
    if (request_.effort.iterations != 0 && !has_planner_)
        fmt::print(stderr, "warning: --iterations has no effect unless --planner names a planner\n");
}

// Two research methods know no lanes, and one knows a single degree. A schedule is valid for any degrees.
core::Planner ChainStrategy::planner() const {
    if (!has_planner_) return nullptr;
    return [this](const strategy::Problem& problem) {
        strategy::Problem simpler = problem;
        const bool is_ilp = request_.method == strategy::PlanningMethod::ilp;
        if (is_ilp || request_.method == strategy::PlanningMethod::rl) simpler.lanes = {1.0};
        if (is_ilp) std::ranges::fill(simpler.chain, problem.chain[problem.chain.size() / 2]);
        strategy::Plan result = plan_by(simpler, request_).plan;
        result.problem.chain = problem.chain;
        return result;
    };
}

}  // namespace isoforge::cli
