#include <algorithm>
#include <iterator>

#include "host/search/count.hpp"
#include "host/search/run.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

struct Outcome {
    std::vector<search::Exponents> hits;
    double searched = 0;  // candidates, as estimated
    double seconds = 0;
    bool complete = false;
};

void warn_if_long(const search::Estimator& estimator, const Engine& engine) {
    constexpr double hour = 3600;
    constexpr double surely_short = 10;  // seconds at the expected rate, which is good to a factor of ten
    constexpr double many_hits = 1e7;
    if (estimator.expected_hits() > many_hits) {
        fmt::print(stderr, "About {} hits are expected, and all are kept in memory.\n",
                   count_text(estimator.expected_hits()));
    }
    if (estimator.candidates() < surely_short * engine.searchers.front()->expected_rate(estimator.space()))
        return;
    const double seconds = search::predict_seconds(estimator, engine.searchers);
    if (seconds > hour) {
        fmt::print(stderr, "This will take over an hour: about {}. Ctrl-C prints what was found so far.\n",
                   duration_text(seconds));
    }
}

Outcome search_with_progress(const search::Estimator& estimator, const Engine& engine) {
    const double total = estimator.candidates();
    search::Frontier frontier(estimator);
    Progress progress;
    Outcome outcome;
    const auto record = [&](const search::Piece& piece, std::vector<search::Exponents> hits) {
        std::ranges::move(hits, std::back_inserter(outcome.hits));
        outcome.searched += piece.candidates;
        if (outcome.searched == 0) return;
        const double rate = outcome.searched / progress.seconds();
        progress.show(outcome.searched / total,
                      fmt::format("{:.2e} a second, {} hits, {} left", rate, outcome.hits.size(),
                                  duration_text((total - outcome.searched) / rate)));
    };
    outcome.complete = search::run_search(frontier, engine.searchers, StopOnSignal::flag(), record);
    outcome.seconds = progress.seconds();
    std::ranges::sort(outcome.hits);
    return outcome;
}

class SearchCommand : public Command {
public:
    void declare(Options& options) override {
        space_.declare(options);
        engine_.declare(options);
        options.allow_csv();
    }

    int run(Format format) override {
        const search::Estimator estimator(space_.given() ? space_.space() : space_.built_in());
        const search::Space& space = estimator.space();
        const Engine engine = engine_.engine(space.word_bits);

        const StopOnSignal signals;
        fmt::print(stderr, "Searching about {} {}, for a zero {}-bit word, on {}\n",
                   count_text(estimator.candidates()), space.description(), space.word_bits,
                   engine.description);
        warn_if_long(estimator, engine);
        const Outcome outcome = search_with_progress(estimator, engine);

        const double share = outcome.complete ? 1 : outcome.searched / std::max(estimator.candidates(), 1.0);
        fmt::print(stderr, "{} {} hits in {}, at {:.2e} candidates a second\n",
                   outcome.complete ? "Found" : "Stopped with", outcome.hits.size(),
                   duration_text(outcome.seconds), outcome.searched / outcome.seconds);
        print_hits(space, outcome.hits, format, engine_.threads);
        if (format == Format::json) print_line(summary(estimator, outcome, share, engine));
        if (outcome.complete) return done;
        fmt::print(format == Format::text ? stdout : stderr,
                   "This result is partial: {:.3g}% of the space was searched.\n", 100 * share);
        return StopOnSignal::exit_status();
    }

private:
    Json summary(const search::Estimator& estimator, const Outcome& outcome, double share,
                 const Engine& engine) const {
        constexpr double exact_up_to = 2e12;  // beyond this, counting can take longer than a GPU's search
        const bool exact = outcome.complete && estimator.candidates() <= exact_up_to;
        Json line = summary_of(estimator.space(), outcome.hits.size());
        line["candidates"] =
            exact ? Json(search::count_exactly(estimator, engine_.threads)) : Json(estimator.candidates());
        line["exact"] = exact;
        line["complete"] = outcome.complete;
        line["share_done"] = share;
        line["seconds"] = outcome.seconds;
        line["backend"] = engine.description;
        return line;
    }

    SpaceOptions space_;
    EngineOptions engine_;
};

const Registration<SearchCommand> registration(
    "search", "Find every smooth m with a zero word, in a space or in the built-in one",
    "isoforge search --smooth 43 --multiple-of 3^154 --bits 374:382");

}  // namespace
}  // namespace isoforge::cli
