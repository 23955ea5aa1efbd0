#include "host/finder/search/count.hpp"

#include "host/finder/search/run.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/exit_on_signal.hpp"
#include "tools/cli/support/progress.hpp"

namespace isoforge::cli {
namespace {

class CountCommand : public Command {
public:
    void declare(Options& options) override {
        space_.declare(options);
        options.flag("--estimate", estimate_only_,
                     "Estimate the size at once. It is otherwise exact up to 1.5e14");
        declare_method(options, method_);
        declare_backend(options, backend_);
        options.threads(threads_);
    }

    int run(Format format) override {
        const ExitOnSignal signals;
        constexpr double quick_up_to = 1e13;
        const search::Estimator estimator(space_.space());
        const search::Space& space = estimator.space();
        const SearchEngine engine = make_engine(method_, space.word_bits, choose_gpus(backend_), threads_);

        const double estimate = estimator.candidates();
        const bool exact = !estimate_only_ && estimate <= search::most_counted;
        if (exact && estimate > quick_up_to) {
            fmt::print(stderr, "Counting about {} numbers exactly; --estimate skips this\n",
                       count_text(estimate));
        }
        const Json candidates = exact ? Json(search::count_exactly(estimator, threads_)) : Json(estimate);
        const double seconds = search::predict_seconds(estimator, engine.searchers);

        if (format == Format::json) {
            print_line({{"candidates", candidates},
                        {"exact", exact},
                        {"expected_hits", estimator.expected_hits()},
                        {"expected_seconds", seconds},
                        {"backend", engine.description},
                        {"space", to_json(space)}});
        } else {
            fmt::print("space          {}\n", space.description());
            fmt::print("candidates     {}\n", exact ? candidates.dump() : "about " + count_text(estimate));
            fmt::print("expected hits  {}, with a zero {}-bit word\n", count_text(estimator.expected_hits()),
                       space.word_bits);
            fmt::print("expected time  {} on {}\n", duration_text(seconds), engine.description);
        }
        return done;
    }

private:
    SpaceOptions space_;
    search::Method method_ = search::Method::sieve;
    Backend backend_ = Backend::automatic;
    unsigned threads_ = 1;
    bool estimate_only_ = false;
};

const Registration<CountCommand> count_command("count",
                                               "Count a search space, and predict its hits and its time",
                                               "isoforge count --smooth 19 --bits 353:479");

}  // namespace
}  // namespace isoforge::cli
