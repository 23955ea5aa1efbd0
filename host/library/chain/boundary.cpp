#include "host/library/chain/boundary.hpp"

#include "host/library/field/boundary.hpp"

namespace isoforge::core {
namespace {

// Whatever is too large for the model stays too large, for validate() to refuse.
int bounded(std::uint32_t n) { return static_cast<int>(std::min<std::uint32_t>(n, 1 << 20)); }

}  // namespace

ChainCosts read_costs(const isoforge_costs& given) {
    if (given.count > 0) require_pointers(given.steps);
    ChainCosts costs{.steps = {}, .sync = given.sync, .ladder = given.ladder};
    for (const auto [degree, mul, iso] : std::span(given.steps, given.count))
        costs.steps[degree] = {mul, iso};
    return costs;
}

// A schedule states no costs, so evaluations that share a core and a round are taken to gain from the lanes.
strategy::Plan read_schedule(const isoforge_schedule& given) {
    if (given.count > 0) require_pointers(given.entries);
    if (given.leaves > ISOFORGE_MAX_CHAIN_STEPS) throw Error(ISOFORGE_WRONG_SCHEDULE);
    strategy::Plan plan{.problem = {.chain = std::vector<strategy::LinkCost>(given.leaves),
                                    .cores = bounded(given.cores),
                                    .pushed = bounded(given.pushed),
                                    .ladder = given.ladder_row > 0 ? 1.0 : 0.0},
                        .schedule = {bounded(given.ladder_row), {}}};
    for (std::size_t i = 0; given.degrees != nullptr && i < given.leaves; ++i) {
        plan.problem.chain[i].degree = given.degrees[i];
    }
    std::vector<strategy::TimeStep>& steps = plan.schedule.steps;
    for (const auto [round, core, kind, column, row] : std::span(given.entries, given.count)) {
        if (round == steps.size()) steps.emplace_back();
        if (std::size_t{round} + 1 != steps.size() || kind > ISOFORGE_ENTRY_PUSH) {
            throw Error(ISOFORGE_INVALID_SCHEDULE);
        }
        steps.back().push_back(
            {static_cast<strategy::Kind>(kind), bounded(column), bounded(row), bounded(core)});
    }
    for (const strategy::TimeStep& step : steps) {
        strategy::for_each_core(step, [&](auto share) {
            plan.problem.lanes.resize(std::max(plan.problem.lanes.size(), share.size()), 1.0);
        });
    }
    return plan;
}

}  // namespace isoforge::core
