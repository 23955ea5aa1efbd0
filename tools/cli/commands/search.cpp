#include "host/finder/campaign/search_agenda.hpp"
#include "host/finder/search/run.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/cli/search/sitting.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"

namespace isoforge::cli {
namespace {

campaign::Shard parse_shard(const std::string& text) {
    const std::size_t slash = text.find('/');
    if (slash == 0 || slash >= text.size() - 1)
        throw InputError("{} is not a shard; write I/N, such as 3/8", excerpt(text));
    const unsigned count = parse_bounded(text.substr(slash + 1), 1, campaign::Shard::most);
    const Integer index = parse_natural(text.substr(0, slash));
    if (index < 1 || index > count)
        throw InputError("there is no shard {}; they are numbered from 1 to {}", excerpt(text), count);
    return {static_cast<unsigned>(index.get_ui()), count};
}

struct Outcome {
    std::vector<search::Exponents> hits;
    double candidates = 0;  // of the shard, as estimated
    double share = 0;
    bool lists_hits = false;
    bool complete = false;
    int status = done;
    Json sitting;
};

class SearchCommand : public Command {
public:
    void declare(Options& options) override {
        space_.declare(options);
        declare_method(options, method_);
        options.add(
            "--shard", "I/N", "Search only part I of N, from 1 to N; `merge` joins them",
            [this](const std::string& text) { shard_ = parse_shard(text); }, Options::optional);
        sitting_.declare(options);
        options.allow_csv();
    }

    int run(Format format) override {
        const search::Estimator estimator(space_.given() ? space_.space() : space_.built_in());
        const search::Space& space = estimator.space();
        const auto make_crew = [&](const campaign::Job&, const auto& gpus, unsigned threads) {
            engine_ = make_engine(method_, space.word_bits, gpus, threads);
            threads_ = threads;
            return campaign::Crew{campaign::search_workers(space, engine_.searchers), engine_.description};
        };
        Outcome outcome;
        if (Sitting::hold(sitting_, campaign::Job::search_of(space, shard_), make_crew,
                          [&](Sitting& sitting) { outcome = lead(sitting, estimator); })) {
            print(estimator, outcome, format);
        }
        return outcome.status;
    }

private:
    Outcome lead(Sitting& sitting, const search::Estimator& estimator) const {
        const search::Space& space = estimator.space();
        campaign::SearchAgenda agenda(estimator, shard_, sitting.take_earlier());
        const double total = std::max(agenda.candidates(), 1.0);
        fmt::print(stderr, "Searching about {} {}{}, for a zero {}-bit word, on {}\n",
                   count_text(agenda.candidates()), space.description(),
                   shard_.count == 1 ? "" : fmt::format(" (shard {}/{})", shard_.index, shard_.count),
                   space.word_bits, sitting.backend());
        if (agenda.done_before() > 0) {
            fmt::print(stderr, "Resuming at {:.3g}%, with {} hits\n", 100 * agenda.done_before() / total,
                       agenda.hit_count());
        }
        warn_if_large(estimator, agenda, sitting.backend() == engine_.description);

        campaign::Note last;
        {
            Progress progress;
            sitting.run(agenda, [&](campaign::Note& note, double searched) {
                note.share = std::min((agenda.done_before() + searched) / total, 1.0);
                note.seconds_left = std::max(agenda.left_before() - searched, 1.0) / note.rate;
                last = note;
                if (note.rate == 0) return;
                progress.show(note.share, fmt::format("{:.2e} a second, {} hits, {} left", note.rate,
                                                      agenda.hit_count(), duration_text(note.seconds_left)));
            });
        }
        const bool complete = agenda.is_complete();
        fmt::print(stderr, "{} {} hits in {}, at {:.2e} candidates a second\n",
                   complete ? "Found" : "Stopped with", agenda.hit_count(), duration_text(last.seconds),
                   last.rate);

        // A saved run stops at once. Sorting and printing its hits could take minutes.
        const bool lists_hits = !sitting_.out || sitting.exit_status() == done;
        return {lists_hits ? agenda.take_sorted_hits() : std::vector<search::Exponents>(),
                agenda.candidates(),
                complete ? 1 : last.share,
                lists_hits,
                complete && lists_hits,
                sitting.exit_status(),
                sitting.summary()};
    }

    void warn_if_large(const search::Estimator& estimator, const campaign::SearchAgenda& agenda,
                       bool is_alone) const {
        constexpr double hour = 3600;
        constexpr double surely_short = 10;  // seconds at the expected rate, which is good to a factor of ten
        constexpr double many_hits = 1e7;
        if (const double hits = estimator.expected_hits() / shard_.count; hits > many_hits)
            fmt::print(stderr, "About {} hits are expected, and all are kept in memory.\n", count_text(hits));
        const double rate = engine_.searchers.front()->expected_rate(estimator.space());
        if (!is_alone || sitting_.seconds || agenda.left_before() < surely_short * rate) return;
        const double seconds = search::predict_seconds(estimator, engine_.searchers) * agenda.left_before() /
                               estimator.candidates();
        if (seconds <= hour) return;
        fmt::print(stderr, "This will take over an hour: about {}. {}\n", duration_text(seconds),
                   sitting_.out ? "Ctrl-C saves it." : "With --out DIR it could be stopped and resumed.");
    }

    void print(const search::Estimator& estimator, const Outcome& outcome, Format format) const {
        if (outcome.lists_hits) print_hits(estimator.space(), outcome.hits, format, threads_);
        if (format == Format::json) {
            Json summary = summary_of(estimator.space(), outcome.hits.size());
            if (shard_.count > 1) summary["shard"] = {shard_.index, shard_.count};
            summary.update(outcome.complete && shard_.count == 1
                               ? candidates_keys(estimator, threads_)
                               : Json{{"candidates", outcome.candidates}, {"exact", false}});
            summary.update({{"complete", outcome.complete}, {"share_done", outcome.share}});
            summary.update(outcome.sitting);
            print_line(summary);
        }
        if (outcome.complete) return;
        fmt::print(format == Format::text ? stdout : stderr,
                   "This result is partial: {:.3g}% of the {} was searched.\n", 100 * outcome.share,
                   shard_.count == 1 ? "space" : "shard");
        if (sitting_.out) {
            fmt::print(stderr,
                       "It is saved: the same command resumes it, and `isoforge merge --partial {}` lists "
                       "its hits.\n",
                       sitting_.out->string());
        }
    }

    SpaceOptions space_;
    search::Method method_ = search::Method::sieve;
    campaign::Shard shard_;
    SittingOptions sitting_;
    Engine engine_;
    unsigned threads_ = 1;
};

const Registration<SearchCommand> registration(
    "search", "Find every smooth m with a zero word, in a space or in the built-in one",
    "isoforge search --smooth 43 --multiple-of 3^154 --bits 374:382 --out run");

}  // namespace
}  // namespace isoforge::cli
