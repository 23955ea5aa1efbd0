#include <algorithm>
#include <future>
#include <limits>
#include <optional>
#include <sstream>

#include "host/toolkit/research/methods.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/measured_chain.hpp"
#include "tools/cli/support/output_file.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/schedule_file.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

using namespace strategy;

std::vector<std::string> split(std::string text, char separator) {
    std::erase(text, ' ');
    std::vector<std::string> parts;
    std::istringstream stream(text + separator);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

double parse_cost(const std::string& text) {
    const double cost = parse_real(text);
    if (cost < min_cost || cost > max_cost) {
        throw InputError("{} is not a positive and finite cost", excerpt(text));
    }
    return cost;
}

std::vector<LinkCost> parse_chain(const std::string& text) {
    std::vector<LinkCost> chain;
    for (const std::string& run : split(text, ',')) {
        const auto fields = split(run, ':');
        const auto power = split(fields[0], '^');
        if (fields.size() != 3 || power.size() > 2) {
            throw InputError("{} is not DEGREE^COUNT:MUL:ISO, such as 3^119:27.8:17", excerpt(run));
        }
        const auto degree = parse_bounded(power[0], 2, std::numeric_limits<std::uint32_t>::max());
        const auto count = power.size() == 1 ? 1 : parse_bounded(power[1], 1, max_leaves);
        append(chain, {{parse_cost(fields[1]), parse_cost(fields[2]), static_cast<std::uint32_t>(degree)},
                       static_cast<int>(count)});
    }
    return chain;
}

std::vector<double> parse_lanes(const std::string& text) {
    std::vector<double> lanes;
    const auto costs = split(text, ',');
    lanes.reserve(costs.size());
    for (const std::string& cost : costs) lanes.push_back(parse_cost(cost) / parse_cost(costs.front()));
    return lanes;
}

class StrategyCommand final : public Command {
public:
    void declare(Options& options) override {
        declare_problem(options);
        measured_.declare(options);
        declare_search(options);
        options.text("--load", "FILE", load_, "Validate and show a saved schedule instead of planning");
        options.text("--save", "FILE", save_, "Save the schedule, as --json prints it");
        options.text("--svg", "FILE", svg_, "Draw the strategy and each core's timeline");
        options.flag("--c-array", c_array_,
                     "Print only the C array of a canonical strategy (default planner: pcs)");
    }

    int run(Format format) override {
        if (c_array_ && format == Format::json) throw InputError("--c-array and --json exclude each other");
        BoundedPlan result{load_ ? loaded() : Plan{described(), {}}, 0};
        const Plan& plan = result.plan;
        for (const auto& file : {save_, svg_}) {
            if (file) check_writable(*file);
        }
        if (!load_) result = watched_search(plan.problem);
        if (measured_.given()) measured_.label_last_step(result.plan);
        if (result.is_cut_short) fmt::print(stderr, "warning: {}\n", cut_short_warning);

        const Assessment assessment = assess(result);
        const Remarks remarks = remarks_on(assessment);
        if (save_) write_output(*save_, to_json(plan, remarks) + '\n');
        if (svg_) write_output(*svg_, to_svg(plan));
        if (c_array_) {
            fmt::print("{}", to_c_array(plan));
        } else if (format == Format::json) {
            fmt::print("{}\n", to_json(plan, remarks));
        } else {
            if (measured_.given()) measured_.print_costs(plan.problem);
            print_summary(plan, assessment);
        }
        return StopOnSignal::exit_status();
    }

private:
    void declare_problem(Options& options) {
        options.number("--leaves", leaves_, 1, max_leaves, "Isogenies in a chain of one degree");
        options.positive("--mul", "COST", mul_, "Multiplying a point by the degree, in any unit");
        options.positive("--iso", "COST", iso_, "Evaluating one isogeny at a point");
        options.add(
            "--chain", "RUNS", "Several degrees, instead of those three: DEGREE^COUNT:MUL:ISO,...",
            [this](const std::string& text) { chain_ = parse_chain(text); }, Options::optional);
        options.flag("--keep-order", keep_order_, "Take the degrees of --chain in the order given");
        options.number("--cores", cores_, 1, max_cores, "Cores to plan for (default: 1)");
        options.number("--push", pushed_, 0, max_pushed, "Extra points to push through the whole chain");
        options.add(
            "--sync", "COST", "Added to each step that uses more than one core",
            [this](const std::string& text) { sync_ = text == "0" ? 0 : parse_cost(text); },
            Options::optional);
        options.positive("--ladder", "COST", ladder_,
                         "The kernel's fixed-base ladder, to overlap with the first subtree");
        options.add(
            "--lanes", "COSTS", "The relative costs of 1, 2, ... evaluations at once on one core",
            [this](const std::string& text) { lanes_ = parse_lanes(text); }, Options::optional);
    }

    void declare_search(Options& options) {
        constexpr std::uint64_t largest = std::numeric_limits<std::uint64_t>::max();
        std::vector<std::pair<std::string, std::optional<PlanningMethod>>> choices;
        choices.reserve(method_names.size());
        for (const std::string_view name : method_names)
            choices.emplace_back(name, static_cast<PlanningMethod>(choices.size()));
        options.choice("--planner,--method", method_, choices, "The planner (default: best)");
        options.positive("--seconds", "T", effort_.seconds, "Time for the search");
        options.number(
            "--iterations", effort_.iterations, 1, largest,
            "Moves (best), samples (ccp, pcs), nodes or samples (ilp), generations (ga) or episodes (rl)");
        options.number("--seed", effort_.seed, 0, largest,
                       "With --iterations, reproduces a result (default: 1)");
        options.threads(threads_);
        options.choice("--encoding", breeding_.encoding,
                       {{"binary", Breeding::Encoding::binary}, {"ternary", Breeding::Encoding::ternary}},
                       "The genes of ga (default: binary)");
        options.number("--population", breeding_.population, 2, 65'536,
                       fmt::format("The population of ga (default: {}, or the most that fits)",
                                   Breeding::usual_population));
        options.choice("--update", update_, {{"offline", Update::offline}, {"online", Update::online}},
                       "When rl learns (default: offline, after each episode)");
    }

    Plan loaded() const {
        if (leaves_ || mul_ || iso_ || chain_ || cores_ || pushed_ || sync_ || ladder_ || lanes_ || method_ ||
            measured_.given()) {
            throw InputError(
                "--load takes the problem and the schedule from its file; drop the other options");
        }
        if (effort_.seconds != 0 || effort_.iterations != 0)
            fmt::print(stderr,
                       "warning: --load plans nothing, so --seconds and --iterations have no effect\n");
        return load_schedule(*load_);
    }

    Problem described() {
        const int ways = (leaves_ || mul_ || iso_ ? 1 : 0) + (chain_ ? 1 : 0) + (measured_.given() ? 1 : 0);
        if (ways != 1 || !(chain_ || measured_.given() || (leaves_ && mul_ && iso_))) {
            throw InputError(
                "give either --leaves, --mul and --iso, or --chain, or --prime and --degree, or --load");
        }
        Problem problem{.chain = {},
                        .cores = cores_.value_or(1),
                        .pushed = pushed_.value_or(0),
                        .ladder = ladder_.value_or(0)};
        if (measured_.given()) {
            measured_.measure(problem, keep_order_ ? Order::given : Order::free);
            keep_order_ |= measured_.ends_in_two();
            if (method() == PlanningMethod::ilp || method() == PlanningMethod::rl) problem.lanes = {1.0};
        } else {
            problem.chain = chain_ ? *chain_ : std::vector(*leaves_, LinkCost{*mul_, *iso_});
        }
        if (sync_) problem.sync = *sync_;
        if (lanes_) problem.lanes = *lanes_;
        check(problem);
        return problem;
    }

    PlanningMethod method() const {
        return method_.value_or(c_array_ ? PlanningMethod::pcs : PlanningMethod::best);
    }

    // A signal ends the search, and the best plan so far is the result.
    BoundedPlan watched_search(const Problem& problem) {
        const StopOnSignal stop_on_signal;
        effort_.stop = &StopOnSignal::flag();
        effort_.threads = static_cast<int>(threads_);
        const PlannerChoice request{method(), keep_order_ ? Order::given : Order::free, effort_, breeding_,
                                    update_};
        auto plan = std::async(std::launch::async, [&] { return plan_by(problem, request); });
        Progress progress;
        while (effort_.seconds > 0 && plan.wait_for(std::chrono::seconds(1)) != std::future_status::ready) {
            progress.show(std::min(progress.seconds() / effort_.seconds, 1.0), "searching");
        }
        return plan.get();
    }

    Remarks remarks_on(const Assessment& assessment) const {
        const auto& [bound, gap, one_core] = assessment;
        Remarks remarks{{"lower_bound", bound.cost}, {"lower_bound_by", bound.reason}, {"gap", gap}};
        if (one_core) remarks.emplace_back("single_core", *one_core);
        if (!load_) remarks.emplace_back("method", method_name());
        if (measured_.given()) remarks.emplace_back("measured", measured_.description());
        return remarks;
    }

    std::string method_name() const { return std::string(name_of(method())); }

    void print_summary(const Plan& plan, const Assessment& assessment) const {
        const auto& [bound, gap, one_core] = assessment;
        const auto line = [](const char* what, const std::string& text) {
            fmt::print("{:<18}{}\n", what, text);
        };
        const auto count = [&](Kind kind) {
            std::ptrdiff_t total = 0;
            for (const TimeStep& step : plan.schedule.steps)
                total += std::ranges::count(step, kind, &strategy::Operation::kind);
            return total;
        };
        line(load_ ? "valid schedule" : "method", load_ ? *load_ : method_name());
        line("problem", fmt::format("{} leaves on {} core{}", plan.problem.leaves(), plan.problem.cores,
                                    plan.problem.cores == 1 ? "" : "s"));
        if (!plan.problem.uniform()) line("order", describe_order(plan.problem.chain));
        line("schedule",
             fmt::format("{} steps: {} multiplications, {} evaluations", plan.schedule.steps.size(),
                         count(Kind::mul), count(Kind::iso) + count(Kind::push)));
        line("cost", fmt::format("{:.10g}{}", plan.cost, measured_.given() ? " ns" : ""));
        if (one_core) {
            line("one-core optimum", fmt::format("{:.10g} (speed-up {:.2f})", *one_core,
                                                 plan.cost > 0 ? *one_core / plan.cost : 1));
        }
        line("lower bound",
             fmt::format("{:.10g} (by {}; {})", bound.cost, bound.reason,
                         gap > 0 ? fmt::format("gap {:.2f}%", 100 * gap) : "the schedule is optimal"));
    }

    std::optional<int> leaves_, cores_, pushed_;
    std::optional<double> mul_, iso_, sync_, ladder_;
    std::optional<std::vector<LinkCost>> chain_;
    std::optional<std::vector<double>> lanes_;
    MeasuredChain measured_;
    bool keep_order_ = false;

    std::optional<PlanningMethod> method_;
    Effort effort_;
    unsigned threads_ = 1;
    Breeding breeding_;
    Update update_ = Update::offline;

    std::optional<std::string> load_, save_, svg_;
    bool c_array_ = false;
};

const Registration<StrategyCommand> strategy_command{
    "strategy", "Plan the multiplications and evaluations of an isogeny chain on several cores",
    "isoforge strategy --leaves 186 --mul 25.8 --iso 22.8 --cores 4 --seconds 10 --svg plan.svg"};

}  // namespace
}  // namespace isoforge::cli
