#include <sys/resource.h>

#include <algorithm>
#include <array>

#include "bench/support/timing.hpp"
#include "host/library/strategy/bounds.hpp"
#include "host/library/strategy/planners.hpp"
#include "host/toolkit/research/research.hpp"
#include "host/toolkit/research/solver.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

using namespace cli;
using namespace strategy;

// Costs from Phalakarn, "On Parallel Computation of Large Smooth-Degree Isogeny", Tables 4.2, 4.3, 6.1
// and 6.2.
struct Published {
    int leaves;
    double mul, iso;
    int cores;
    double ccp, pcs, ilp, ga;
    double target;  // what a prototype of `best` reached in about 13 s

    Problem problem() const { return basic_problem(leaves, mul, iso, cores); }
    double least() const { return std::min({ccp, pcs, ilp, ga}); }
};

constexpr std::array<Published, 12> cells{{
    {186, 25.8, 22.8, 2, 23890.2, 22203.0, 22081.2, 22848.0, 20683.8},
    {186, 25.8, 22.8, 3, 20515.2, 18622.8, 18340.2, 18238.2, 16497.0},
    {186, 25.8, 22.8, 4, 18252.6, 16337.4, 16400.4, 16078.2, 14550.6},
    {186, 25.8, 22.8, 5, 17555.4, 15708.6, 15269.4, 14889.6, 13406.4},
    {186, 25.8, 22.8, 6, 16482.0, 15091.2, 14973.6, 14195.4, 12642.6},
    {186, 25.8, 22.8, 7, 16021.2, 14949.6, 14999.4, 13462.2, 12117.6},
    {186, 25.8, 22.8, 8, 15294.6, 14063.4, 14184.0, 13120.2, 11735.4},
    {239, 27.8, 17, 2, 29931.0, 28265.0, 28574.6, 31107.4, 26878.4},
    {239, 27.8, 17, 3, 25835.0, 23625.0, 23731.0, 25661.2, 21701.6},
    {239, 27.8, 17, 4, 23390.8, 21282.8, 21337.8, 22820.2, 19075.4},
    {239, 27.8, 17, 7, 20399.6, 19073.6, 19319.0, 19279.6, 15436.4},
    {239, 27.8, 17, 8, 19814.2, 18641.2, 18900.4, 18380.6, 15011.6},
}};

// The cells in which the slow methods run, with the thesis's offline Q-learning (Tables 6.3 and 6.4).
constexpr std::array<std::pair<int, double>, 2> research_cells{{{0, 23355.0}, {11, 18882.8}}};

Cell amount(double cost) { return {cost, "{:.1f}"}; }
Cell percent_over(double cost, double reference) { return {100 * (cost / reference - 1), "{:+.2f}"}; }

// No cost is reported for a schedule that has not been validated.
double checked_cost(const Plan& plan) {
    validate(plan.problem, plan.schedule);
    return cost(plan.problem, plan.schedule);
}

class StrategySuite final : public Command {
public:
    void declare(Options& options) override {
        options.positive("--seconds", "T", seconds_, "CPU time for best in each cell (default: 10)");
        options.positive("--research-seconds", "T", research_seconds_,
                         "CPU time for each of ilp, ga and rl, in two cells (default: 2)");
        options.number("--cores", cores_, 2, 8, "Only the cells with this many cores, and no timings");
    }

    int run(Format format) override {
        if (cores_ == 0) quick_plans().print(format);
        costs().print(format);
        return done;
    }

private:
    static Table quick_plans() {
        Table table("The quick plan (mul 25.8, iso 22.8)", {{"leaves", "leaves"},
                                                            {"cores", "cores"},
                                                            {"ms", "ms"},
                                                            {"peak_mb", "process peak, MB"},
                                                            {"cost", "cost"},
                                                            {"pcp", "pcp"}});
        for (const auto& [leaves, cores] : {std::pair{250, 2}, {250, 8}, {250, 64}, {2500, 64}}) {
            const Problem problem = basic_problem(leaves, 25.8, 22.8, cores);
            Plan plan;
            const double seconds = least_seconds(leaves > 1000 ? 3 : 20, [&] { plan = plan_quick(problem); });
            rusage usage{};
            getrusage(RUSAGE_SELF, &usage);
            table.add({leaves,
                       cores,
                       {1e3 * seconds, "{:.1f}"},
                       usage.ru_maxrss / 1024,
                       amount(checked_cost(plan)),
                       amount(plan_pcp(problem).cost)});
        }
        return table;
    }

    Table costs() const {
        Table table(fmt::format("Costs on one thread: best in {} s; ilp, ga and rl in {} s", seconds_,
                                research_seconds_),
                    {{"leaves", "leaves"},
                     {"cores", "cores"},
                     {"method", "method"},
                     {"cost", "cost"},
                     {"thesis", "thesis"},
                     {"percent_over_thesis", "% over"},
                     {"target", "target"},
                     {"percent_over_target", "% over"},
                     {"lower_bound", "lower bound"}});
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const Published& cell = cells[index];
            if (cores_ != 0 && cell.cores != cores_) continue;
            const Problem problem = cell.problem();
            fmt::print(stderr, "Planning {} leaves on {} cores\n", cell.leaves, cell.cores);
            const auto row = [&](const char* method, const Plan& plan, double thesis) {
                const double cost = checked_cost(plan);
                return std::vector<Cell>{cell.leaves,  cell.cores,     method,
                                         amount(cost), amount(thesis), percent_over(cost, thesis)};
            };
            table.add(row("ccp", plan_ccp(problem), cell.ccp));
            table.add(row("pcs", plan_pcs(problem), cell.pcs));
            for (const auto& [research_cell, rl] : research_cells) {
                if (research_cell != static_cast<int>(index)) continue;
                const Effort effort{.seconds = research_seconds_, .clock = cpu_seconds};
                if (has_solver()) table.add(row("ilp", plan_ilp(problem, effort).plan, cell.ilp));
                table.add(row("ga", plan_ga(problem, effort), cell.ga));
                table.add(row("rl", plan_rl(problem, effort), rl));
            }
            table.add(row("quick", plan_quick(problem), cell.least()));
            const Plan best = plan_best(problem, {.seconds = seconds_, .clock = cpu_seconds});
            std::vector<Cell> last = row("best", best, cell.least());
            last.insert(last.end(), {amount(cell.target), percent_over(best.cost, cell.target),
                                     amount(lower_bound(problem).cost)});
            table.add(std::move(last));
        }
        return table;
    }

    int cores_ = 0;
    double seconds_ = 10;
    double research_seconds_ = 2;
};

const Registration<StrategySuite> registration{"strategy", "The planners' costs beside the published ones",
                                               "isoforge-bench strategy --research-seconds 60"};

}  // namespace
}  // namespace isoforge::bench
