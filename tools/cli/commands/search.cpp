#include <cctype>
#include <cstring>

#include "host/finder/campaign/summary.hpp"
#include "host/finder/search/run.hpp"
#include "host/finder/search/work_list.hpp"
#include "tools/cli/search/campaign_run.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/cli/search/hit_listing.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

// For a command that the user is to paste.
std::string shell_word_of(const std::filesystem::path& path) {
    std::string word = (path.native().starts_with('-') ? "./" : "") + path.native();
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::strchr("_-+./,:@", c) != nullptr;
    };
    if (std::ranges::all_of(word, is_plain)) return word;
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    return quoted + "'";
}

struct SearchOutcome {
    std::size_t hits = 0;
    double candidates = 0;  // of the shard, as estimated
    double share = 0;
    double seconds_left = 0;  // of --seconds
    bool lists_hits = false;
    bool complete = false;
    int status = done;
    Json run_keys;
};

class SearchCommand : public Command {
public:
    void declare(Options& options) override {
        space_.declare(options);
        declare_method(options, method_);
        declare_shard(options, shard_);
        run_.declare(options);
        options.allow_csv();
    }

    int run(Format format) override {
        const search::Estimator estimator(space_.given() ? space_.space() : space_.built_in());
        const search::Space& space = estimator.space();
        const auto make_workers = [&](const campaign::RunSpec&, const auto& gpus, unsigned threads) {
            engine_ = make_engine(method_, space.word_bits, gpus, threads);
            threads_ = threads;
            return campaign::RankWorkers{search::workers_for(space, engine_.searchers), engine_.description};
        };
        search::HitSpool hits(space, search::HitSpool::Order::by_exponents);
        SearchOutcome outcome;
        if (!CampaignRun::start(run_, campaign::RunSpec::search_of(space, shard_), make_workers,
                                [&](CampaignRun& run) { outcome = lead(run, estimator, hits); })) {
            return done;
        }
        if (run_.out && outcome.lists_hits) hits = read_back(outcome.hits);
        print(estimator, hits, outcome, format);
        return outcome.status != done ? outcome.status : StopOnSignal::exit_status();
    }

private:
    // With a run directory, the hits go only there.
    SearchOutcome lead(CampaignRun& run, const search::Estimator& estimator, search::HitSpool& hits) const {
        const search::Space& space = estimator.space();
        search::SearchWorkList work(estimator, shard_, [&](const driver::SpanHits& fresh) {
            if (!run_.out) hits.add_positions(fresh.hits);
        });
        run.resume(work);
        const double done_before = work.candidates_done();
        const double left_before = work.candidates_left();
        const double total = std::max(done_before + left_before, 1.0);
        fmt::print(stderr, "Searching about {} {}{}, for a zero {}-bit word, on {}\n",
                   count_text(done_before + left_before), space.description(),
                   shard_.count == 1 ? "" : fmt::format(" (shard {}/{})", shard_.index, shard_.count),
                   space.word_bits, run.backend());
        if (done_before > 0)
            fmt::print(stderr, "Resuming at {:.3g}%, with {} hits\n", 100 * done_before / total,
                       work.hit_count());
        warn_if_large(estimator, left_before, run);

        campaign::RunProgress last;
        {
            Progress line;
            run.drive(work, [&](campaign::RunProgress& progress, double searched) {
                progress.share = std::min((done_before + searched) / total, 1.0);
                progress.seconds_left = std::max(left_before - searched, 1.0) / progress.rate;
                last = progress;
                if (progress.rate == 0) return;
                line.show(progress.share,
                          fmt::format("{:.2e} a second, {} hits, {} left", progress.rate, work.hit_count(),
                                      duration_text(progress.seconds_left)));
            });
        }
        const bool complete = work.is_complete();
        fmt::print(stderr, "{} {} hits in {}, at {:.2e} candidates a second\n",
                   complete ? "Found" : "Stopped with", work.hit_count(), duration_text(last.seconds),
                   last.rate);

        // A saved run stops at once. Sorting and printing its hits could take minutes.
        const bool lists_hits = !run_.out || run.exit_status() == done;
        return {work.hit_count(), done_before + left_before, complete ? 1 : last.share, run.seconds_left(),
                lists_hits,       complete && lists_hits,    run.exit_status(),         run.summary()};
    }

    void warn_if_large(const search::Estimator& estimator, double candidates_left,
                       const CampaignRun& run) const {
        constexpr double hour = 3600;
        constexpr double surely_short = 10;  // seconds at the expected rate, which is good to a factor of ten
        constexpr double many_hits = 1e7;
        if (const double hits = estimator.expected_hits() / shard_.count; hits > many_hits) {
            fmt::print(stderr, "About {} hits are expected, and each takes {} bytes on the disk.\n",
                       count_text(hits), 2 * estimator.space().primes.size() + 1);
        }
        const bool is_alone = run.backend() == engine_.description;
        const double rate = engine_.searchers.front()->expected_rate(estimator.space());
        if (!is_alone || run_.seconds || candidates_left < surely_short * rate) return;
        const double seconds = search::predict_seconds(estimator, engine_.searchers, run.stop()) *
                               candidates_left / estimator.candidates();
        if (seconds <= hour || run.stop()) return;
        fmt::print(stderr, "This will take over an hour: about {}. {}\n", duration_text(seconds),
                   run_.out ? "Ctrl-C saves it." : "With --out DIR it could be stopped and resumed.");
    }

    search::HitSpool read_back(std::size_t saved) const {
        search::HitSpool hits = campaign::read_hits({&*run_.out, 1});
        if (hits.size() >= saved) return hits;
        throw std::runtime_error(fmt::format("{} has lost {} of its {} hits; run the same command again",
                                             run_.out->string(), saved - hits.size(), saved));
    }

    void print(const search::Estimator& estimator, search::HitSpool& hits, const SearchOutcome& outcome,
               Format format) const {
        const HitListing listing{estimator.space(), format, outcome.complete};
        if (outcome.lists_hits) listing.print_all(hits, threads_, outcome.seconds_left);
        if (format == Format::json) {
            Json summary = summary_of(estimator.space(), hits.size());
            if (shard_.count > 1) summary["shard"] = {shard_.index, shard_.count};
            summary.update(outcome.complete && shard_.count == 1
                               ? candidates_keys(estimator, threads_)
                               : Json{{"candidates", outcome.candidates}, {"exact", false}});
            summary.update({{"complete", outcome.complete}, {"share_done", outcome.share}});
            summary.update(outcome.run_keys);
            print_line(summary);
        }
        if (outcome.complete) return;
        fmt::print(format == Format::text ? stdout : stderr,
                   "This result is partial: {:.3g}% of the {} was searched.\n", 100 * outcome.share,
                   shard_.count == 1 ? "space" : "shard");
        if (run_.out) {
            fmt::print(stderr,
                       "It is saved: the same command resumes it, and `isoforge merge --partial {}` lists "
                       "its hits.\n",
                       shell_word_of(*run_.out));
        }
    }

    SpaceOptions space_;
    search::Method method_ = search::Method::sieve;
    search::Shard shard_;
    RunOptions run_;
    SearchEngine engine_;
    unsigned threads_ = 1;
};

const Registration<SearchCommand> search_command(
    "search", "Find every smooth m with a zero word, in a space or in the built-in one",
    "isoforge search --smooth 43 --multiple-of 3^154 --bits 374:382 --out run");

}  // namespace
}  // namespace isoforge::cli
