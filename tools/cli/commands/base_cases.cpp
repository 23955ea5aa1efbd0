#include "host/toolkit/research/research.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::cli {
namespace {

using namespace strategy;

class BaseCasesCommand final : public Command {
public:
    void declare(Options& options) override {
        options.number("--leaves", leaves_, 3, max_base_leaves, "The largest strategy (default: 14)");
        options.positive("--seconds", "T", seconds_, "The solver's CPU time for each strategy (default: 5)");
    }

    int run(Format format) override {
        if (format == Format::json) throw InputError("base-cases prints C++ source, and has no --json");
        std::string text = fmt::format(
            "// Written by `isoforge base-cases --leaves {} --seconds {}`: strategies for equal costs, as "
            "the column\n"
            "// in which each leaf's strand starts. The solver found and \"proved\" the optimum, or ran out "
            "of time\n"
            "// and left it \"open\"; then the strategy is the cheaper of the solver's and the annealer's.\n",
            leaves_, seconds_);
        for (int cores = 2; cores <= max_base_cores; ++cores) {
            fmt::print(stderr, "Solving for {} cores\n", cores);
            for (int leaves = 3; leaves <= leaves_; ++leaves) {
                text += base_case_line(leaves, cores, {.seconds = seconds_, .clock = cpu_seconds}) + '\n';
            }
        }
        fmt::print("{}", text);
        return done;
    }

private:
    int leaves_ = max_base_leaves;
    double seconds_ = 5;
};

const Registration<BaseCasesCommand> base_cases_command{
    "base-cases", "Solve again for the small strategies that `strategy --method ilp` builds on",
    "isoforge base-cases > base_cases.inc"};

}  // namespace
}  // namespace isoforge::cli
