#include <fmt/format.h>

#include "host/finder/campaign/merge.hpp"
#include "tools/cli/search/cheapest_report.hpp"
#include "tools/cli/search/hit_listing.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

class MergeCommand : public Command {
public:
    void declare(Options& options) override {
        options.texts("DIR", "PATH", directories_,
                      "The shards of `search` or `cheapest`, hunts from different seeds, or one run");
        options.flag("--partial", allows_gaps_, "List the hits so far, even if there are gaps");
        options.threads(threads_);
        options.allow_csv();
    }

    int run(Format format) override {
        if (directories_.empty()) throw InputError("give the run directories to merge");
        std::vector<campaign::RunSummary> runs(directories_.size());
        std::ranges::transform(directories_, runs.begin(), campaign::summarize);
        const campaign::MergedRuns merged = campaign::merge(std::move(runs));
        if (merged.spec.kind == campaign::RunSpec::cheapest) return merge_cheapest(merged, format);
        const bool complete = merged.gaps.empty();
        check_gaps(merged);

        const search::Space& space = merged.spec.goal.space;
        search::HitSpool hits = campaign::read_hits(merged.directories);
        HitListing{space, format, complete, merged.spec.goal.two_power}.print_all(hits, threads_);
        if (format == Format::json) {
            Json summary = summary_of(space, hits.size());
            if (merged.spec.kind == campaign::RunSpec::search)
                summary.update(candidates_keys(search::Estimator(space), threads_));
            summary.update(
                {{"complete", complete}, {"share_done", merged.share}, {"seconds", merged.seconds}});
            if (merged.spec.goal.two_power) summary["two_power"] = *merged.spec.goal.two_power;
            print_line(summary);
        }
        if (complete) return StopOnSignal::exit_status();
        fmt::print(format == Format::text ? stdout : stderr, "This result is partial: {}.\n",
                   fmt::join(merged.gaps, "; "));
        return StopOnSignal::exit_status();
    }

private:
    void check_gaps(const campaign::MergedRuns& merged) const {
        if (merged.gaps.empty() || allows_gaps_) return;
        throw InputError("there are gaps; finish these runs, or give --partial:\n  {}",
                         fmt::join(merged.gaps, "\n  "));
    }

    // Together, the shards may have settled the question long before each would alone.
    int merge_cheapest(const campaign::MergedRuns& merged, Format format) const {
        const cheapest::CheapestPrimes found = campaign::read_cheapest(merged.directories, threads_);
        if (!found.is_complete) check_gaps(merged);
        print_cheapest(merged.spec.prime_goal(), found, {}, {{"seconds", merged.seconds}}, format);
        return done;
    }

    std::vector<std::string> directories_;
    bool allows_gaps_ = false;
    unsigned threads_ = 1;
};

const Registration<MergeCommand> merge_command("merge",
                                               "Join the shards of a search, or list the hits of one run",
                                               "isoforge merge shard-* --csv");

}  // namespace
}  // namespace isoforge::cli
