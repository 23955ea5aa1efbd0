#include "host/finder/cheapest/feasibility.hpp"
#include "host/finder/cheapest/worker.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "tools/cli/search/campaign_run.hpp"
#include "tools/cli/search/cheapest_report.hpp"
#include "tools/cli/search/engine_options.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

class CheapestCommand : public Command {
public:
    void declare(Options& options) override {
        declare_range(options, "--bits", bits_, search::Space::most_bits,
                      "The length of m, both ends included");
        declare_range(options, "--two-power", two_power_, max_modulus_bits,
                      "The value of x, or a range of them");
        options.flag("--aligned", aligned_, "Only x that is a multiple of the word size");
        declare_word(options, word_bits_);
        declare_multiple_of(options, multiple_of_);
        options.number("--top", limits_.top, 1, cheapest::PrimeLimits::most_primes,
                       "How many primes (default: 1)");
        options.number("--max-cost", limits_.cost, 1, cheapest::PrimeLimits::any_cost - 1,
                       "Look no further than this cost of the isogeny");
        declare_shard(options, shard_);
        run_.declare(options);
        options.allow_csv();
    }

    int run(Format format) override {
        if (!bits_) throw InputError("give the length of m, as --bits LO:HI");
        if (!two_power_) throw InputError("give the x of 2^x*m - 1, as --two-power X or --two-power LO:HI");
        const cheapest::PrimeGoal goal =
            cheapest::make_goal(*bits_, *two_power_, aligned_, word_bits_, multiple_of_.value_or(1));
        const auto make_workers = [&](const campaign::RunSpec&, const auto& gpus, unsigned threads) {
            engine_ = make_engine(search::Method::sieve, word_bits_, gpus, threads);
            threads_ = threads;
            return campaign::RankWorkers{cheapest::workers_for(goal, engine_.searchers), engine_.description};
        };
        int status = done;
        CampaignRun::start(run_, campaign::RunSpec::cheapest_of(goal, shard_), make_workers,
                           [&](CampaignRun& run) { status = lead(run, goal, format); });
        return status;
    }

private:
    int lead(CampaignRun& run, const cheapest::PrimeGoal& goal, Format format) const {
        cheapest::CheapestWorkList work(goal, limits_, shard_);
        const cheapest::PrimeForecast expected = forecast(goal, limits_, work);
        check_feasible(expected,
                       cheapest::expected_rate(goal, engine_.searchers) * run.rank_count() * shard_.count);
        run.resume(work);
        fmt::print(stderr, "Searching{} for the cheapest {}, on {}\n",
                   shard_.count == 1 ? "" : fmt::format(" shard {}/{}", shard_.index, shard_.count),
                   goal.description(), run.backend());
        drive(run, work, expected);

        const cheapest::CheapestPrimes found = work.result(threads_, StopOnSignal::flag());
        if (found.primes.empty() && work.is_out_of_shells() && shard_.count == 1)
            refuse_as_empty(goal, expected, found.searched_cost);
        print_cheapest(goal, found, shard_, run.summary(), format);
        if (!work.is_over() && run_.out) fmt::print(stderr, "It is saved: the same command resumes it.\n");
        if (work.is_out_of_shells() && !found.is_complete) {
            fmt::print(stderr,
                       "The search ends there, since a dearer m could have a prime factor above {}.\n",
                       goal.space.primes.back());
        }
        return run.exit_status();
    }

    // Nobody knows the end beforehand, so the share is of the work that a prime takes on average.
    void drive(CampaignRun& run, cheapest::CheapestWorkList& work,
               const cheapest::PrimeForecast& expected) const {
        Progress line;
        run.drive(work, [&](campaign::RunProgress& progress, double /*searched*/) {
            const double searched = work.candidates_done();
            const double left = std::max(expected.candidates - searched, searched / 4) + 1;
            progress.share = work.is_over() ? 1 : searched / (searched + left);
            progress.seconds_left = work.is_over() ? 0 : left / progress.rate;
            progress.most_hits = limits_.top;
            if (progress.rate == 0 || work.searched_cost() == cheapest::PrimeLimits::any_cost) return;
            line.show(progress.share, fmt::format("up to a cost of {}, {} of {} primes, perhaps {} left",
                                                  work.searched_cost(), work.prime_count(), limits_.top,
                                                  duration_text(progress.seconds_left)));
        });
    }

    std::optional<moduli::Range> bits_, two_power_;
    bool aligned_ = false;
    unsigned word_bits_ = moduli::default_word_bits;
    std::optional<Integer> multiple_of_;
    cheapest::PrimeLimits limits_;
    search::Shard shard_;
    RunOptions run_;
    SearchEngine engine_;
    unsigned threads_ = 1;
};

const Registration<CheapestCommand> cheapest_command(
    "cheapest", "Find the zero-word prime with the cheapest odd isogeny, and prove that none is cheaper",
    "isoforge cheapest --bits 374:382 --two-power 384");

}  // namespace
}  // namespace isoforge::cli
