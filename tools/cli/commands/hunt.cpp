#include <cmath>

#include "host/finder/hunt/forecast.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/run.hpp"
#include "host/finder/hunt/work_list.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "tools/cli/search/campaign_run.hpp"
#include "tools/cli/search/hit_listing.hpp"
#include "tools/cli/search/hunt_engine.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/output_file.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/engines/gpus.hpp"

namespace isoforge::cli {
namespace {

constexpr std::uint64_t default_count = 10;

const char* ending_name(hunt::Ending ending) {
    switch (ending) {
        case hunt::Ending::enough_hits: return "count";
        case hunt::Ending::out_of_time: return "seconds";
        case hunt::Ending::run_dry: return "exhausted";
        default: return "signal";
    }
}

const char* ending_text(hunt::Ending ending, const hunt::Goal& goal) {
    constexpr double searchable = 1e13;  // minutes for a core
    const bool can_search = !goal.unit_word && search::Estimator(goal.space).candidates() < searchable;
    switch (ending) {
        case hunt::Ending::enough_hits: return "";
        case hunt::Ending::out_of_time: return "The time ran out. ";
        case hunt::Ending::run_dry:
            return can_search
                       ? "Sampling finds nothing new, but it misses hits in so small a space: `isoforge "
                         "search` finds them all. "
                       : "Nothing new comes any more: widen the space for more hits. ";
        default: return "Stopped by a signal, so this result is partial. ";
    }
}

// Tells the rate and the expected wait: once as soon as they are known, and then on the status line.
class HuntProgress {
public:
    HuntProgress(const hunt::Goal& goal, hunt::HuntLimits limits, const HuntEngine& engine)
        : goal_(goal),
          limits_(limits),
          families_a_try_(engine.families_a_try),
          tries_a_round_(engine.hunters.front()->tries_a_round()) {}

    // Completes `progress` too, which has the rate.
    void show(const hunt::Tally& tally, campaign::RunProgress& progress) {
        const bool is_counted = limits_.hits != UINT64_MAX;
        const double time_left = std::max(limits_.seconds - line_.seconds(), 0.0);
        progress.most_hits = limits_.hits;
        progress.share =
            is_counted ? 1.0 * tally.hits / limits_.hits : tally.seconds / (tally.seconds + time_left);
        if (!is_counted) progress.seconds_left = time_left;
        if (progress.rate == 0) return;

        const double wait = expected_wait(tally, progress.rate);
        if (is_counted) progress.seconds_left = wait;
        const std::string status = fmt::format(
            "{:.2e} {} a second, {} hits, {}", progress.rate, goal_.unit_word ? "points" : "words",
            tally.hits,
            std::isinf(wait) ? "no estimate of the wait yet"
                             : (is_counted ? "expected wait " : "one every ") + duration_text(wait));
        if (line_.seconds() > 1 && !std::exchange(announced_, true)) line_.say(status);
        line_.show(std::max(progress.share, line_.seconds() / limits_.seconds), status);
    }

private:
    // For the rest of the count, or without one for a hit. The model's rate counts for one family, so that
    // the hunt's own record soon outweighs it.
    double expected_wait(const hunt::Tally& tally, double rate) const {
        const double families_a_try = families_a_try_ > 0
                                          ? (tally.families + 1) / (tally.tries + 1 / families_a_try_)
                                          : tally.families / std::max(tally.tries, 1.0);
        const double usual_hits =
            (goal_.unit_word ? 1 : hunt::SamplingPlan::hits_a_family) * goal_.prime_share();
        const double hits_a_family = (tally.hits + 1) / (tally.families + 1 / usual_hits);
        const bool is_in_first_round = tally.tries <= tries_a_round_ && tally.families > 0;
        const double family_seconds =
            is_in_first_round ? tally.seconds / tally.families : 1 / (families_a_try * rate);
        if (limits_.hits == UINT64_MAX) return family_seconds / hits_a_family;
        return family_seconds * std::max(1.0, (limits_.hits - tally.hits) / hits_a_family);
    }

    const hunt::Goal& goal_;
    hunt::HuntLimits limits_;
    double families_a_try_;
    double tries_a_round_;
    Progress line_;
    bool announced_ = false;
};

class HuntCommand : public Command {
public:
    void declare(Options& options) override {
        space_.declare(options);
        options.number("--zero-words", zero_words_, 1, hunt::Goal::most_zero_bits / 8,
                       "Adjacent zero words that m must have (default: 1)");
        options.flag("--unit-word", unit_word_,
                     "Look for m = 1 mod 2^word instead, by lattice reduction on the CPU");
        options.number("--two-power", two_power_, 1, max_modulus_bits,
                       "Keep only the m that make 2^N*m - 1 prime");
        options.number("--count", count_, 1, UINT64_MAX,
                       "Stop after so many hits (default: 10, unless --seconds is given)");
        options.number("--seed", run_.seed, 0, UINT64_MAX,
                       "Repeats a run (default: that of --out, or a random one, which is printed)");
        options.choice("--method", method_,
                       {{"auto", std::nullopt},
                        {"fractions", hunt::Sampling::fractions},
                        {"divisors", hunt::Sampling::divisors}},
                       "How zero words are hunted (default: as in --out, or the faster)");
        run_.declare(options);
        options.allow_csv();
    }

    int run(Format format) override {
        if (unit_word_ && zero_words_) throw InputError("give either --zero-words or --unit-word");
        if (unit_word_ && run_.backend == Backend::cuda)
            throw InputError("--unit-word runs on the CPU; leave out --backend cuda");
        if (unit_word_ && method_) throw InputError("--unit-word has one method; leave out --method");
        if (unit_word_) run_.backend = Backend::cpu;
        const hunt::Goal goal{space_.space(), zero_words_.value_or(1), unit_word_, two_power_};
        hunt::check_feasible(goal, search::Estimator(goal.space));

        const auto make_workers = [&](const campaign::RunSpec& agreed, const auto& gpus, unsigned threads) {
            engine_ = make_hunt_engine(goal, agreed.seed, agreed.sampling, gpus, threads);
            threads_ = threads;
            return campaign::RankWorkers{hunt::workers_for(goal, engine_.hunters), engine_.description};
        };
        int status = done;
        CampaignRun::start(run_, campaign::RunSpec::hunt_of(goal, 0, sampling_for(goal)), make_workers,
                           [&](CampaignRun& run) {
                               lead(run, format);
                               status = run.exit_status();
                           });
        return status;
    }

private:
    // A stored hunt goes on as it began, however long it may take.
    hunt::Sampling sampling_for(const hunt::Goal& goal) const {
        const auto stored = run_.out ? campaign::stored_spec(*run_.out) : std::nullopt;
        if (stored && stored->kind == campaign::RunSpec::hunt && stored->goal == goal) {
            if (method_.value_or(stored->sampling) == stored->sampling) return stored->sampling;
            throw InputError(
                "{} holds a hunt by the other method; leave out --method, or give another directory",
                run_.out->string());
        }
        const hunt::Sampling sampling = method_ ? *method_ : hunt::best_sampling(goal);
        if (!goal.unit_word && !run_.seconds) {
            hunt::check_within_reach(
                goal, sampling, run_.threads != 0 ? run_.threads : run_.allowed_threads,
                [&] { return run_.backend == Backend::cpu ? 0 : gpu_inventory().devices.size(); });
        }
        return sampling;
    }

    hunt::HuntLimits limits() const {
        hunt::HuntLimits limits;
        if (run_.seconds) limits.seconds = *run_.seconds;
        if (count_ || !run_.seconds) limits.hits = count_.value_or(default_count);
        return limits;
    }

    void lead(CampaignRun& run, Format format) const {
        const hunt::Goal& goal = run.spec().goal;
        const search::Space& space = goal.space;
        fmt::print(stderr, "Hunting {}, with {}, on {}, from seed {}\n", space.description(),
                   goal.description(), run.backend(), run.spec().seed);
        const HitListing listing{space, format, true, two_power_};
        moduli::Ranking ranking(listing.filters(), default_top);
        // Ranking the hits of earlier starts could take all the time of this one, so they come last.
        search::HitSpool unranked(space, search::HitSpool::Order::as_added);
        bool is_resuming = true;
        // The hunt waits while a hit is ranked, which takes seconds for the longest. Those get half the time.
        constexpr unsigned quickly_ranked_bits = 1024;
        double ranking_seconds =
            space.max_bits > quickly_ranked_bits ? limits().seconds / 2 : driver::no_time_limit;
        driver::Alarm ranking_alarm(run.stop());
        const auto on_hit = [&](const Integer& m) {
            const search::Exponents hit = hunt::exponents_of(m, space);
            listing.print_hit(hit);
            if (format != Format::text) return;
            const Factors factors = Factors::of(space.primes, hit);
            if (two_power_) return ranking.admit(proved_shape(factors, space));
            if (is_resuming || ranking_alarm.flag()) return unranked.add(hit);
            ranking_alarm.set(ranking_seconds);
            ranking.add(factors, ranking_alarm.flag());
            ranking_seconds = ranking_alarm.seconds_left();
            ranking_alarm.set(driver::no_time_limit);
            if (ranking_alarm.flag()) unranked.add(hit);
        };

        listing.print_header();
        hunt::Reporter reporter(goal, engine_.hunters.front()->tries_a_round(), limits().hits, on_hit);
        hunt::HuntWorkList work(reporter, run.stop());
        const campaign::RunProgress earlier = run.resume(work);
        is_resuming = false;
        const auto [tally, ending] = hunt_on(run, work, reporter, earlier);

        fmt::print(stderr, "{}Found {} hits in {}, at {:.2e} tries a second\n", ending_text(ending, goal),
                   tally.hits, duration_text(tally.seconds), tally.tries / tally.seconds);
        const std::uint64_t held_back = run_.out && !reporter.ending() ? work.hits_held_back() : 0;
        if (const std::uint64_t more = std::min(held_back, limits().hits - tally.hits); more > 0) {
            fmt::print(stderr,
                       "The run directory holds {} more, found after work that is unfinished. `isoforge "
                       "merge --partial` "
                       "lists all {}, and so will a start that gets past that work.\n",
                       more, tally.hits + more);
        }
        const bool is_counted = limits().hits != UINT64_MAX;
        const bool complete = reporter.ending() || (ending == hunt::Ending::out_of_time && !is_counted);
        if (format == Format::text) {
            listing.print_ranking(ranking, unranked, threads_, run.seconds_left());
            if (!complete)
                fmt::print("This result is partial: the hunt was stopped at {} hits.\n", tally.hits);
        }
        if (format != Format::json) return;
        Json summary = summary_of(space, tally.hits);
        summary.update({{"families", tally.families},
                        {"tries", tally.tries},
                        {"seed", run.spec().seed},
                        {"ended_by", ending_name(ending)},
                        {"complete", complete}});
        summary.update(run.summary());
        if (!goal.unit_word)
            summary["method"] = run.spec().sampling == hunt::Sampling::fractions ? "fractions" : "divisors";
        if (two_power_) summary["two_power"] = *two_power_;
        print_line(summary);
    }

    moduli::Shape proved_shape(const Factors& m, const search::Space& space) const {
        moduli::Shape shape(*two_power_, m, space.word_bits);
        shape.primality = moduli::Primality::proved;
        return shape;
    }

    hunt::HuntOutcome hunt_on(CampaignRun& run, hunt::HuntWorkList& work, const hunt::Reporter& reporter,
                              const campaign::RunProgress& earlier) const {
        HuntProgress status(reporter.goal(), limits(), engine_);
        hunt::Tally tally;
        run.drive(work, [&](campaign::RunProgress& progress, double rounds) {
            flush_results();
            if (rounds > 0) progress.rate *= engine_.hunters.front()->tries_a_round();
            tally = reporter.tally(progress.seconds);
            // Rounds that were drawn are tries, even if the time ran out before any of their tests.
            if (tally.tries == 0) tally.tries = rounds * engine_.hunters.front()->tries_a_round();
            status.show(tally, progress);
            const bool has_served_its_time = run.stop() && run.exit_status() == done && !count_;
            if (reporter.ending() || has_served_its_time) {
                progress.share = 1;
                progress.seconds_left = 0;
            }
            keep_larger_request(progress, earlier, tally);
        });
        const bool is_signalled = run.exit_status() != done;
        return {tally,
                reporter.ending().value_or(is_signalled ? hunt::Ending::stopped : hunt::Ending::out_of_time)};
    }

    // A start that asks for fewer hits than an earlier one takes none from the run, and does not complete it.
    static void keep_larger_request(campaign::RunProgress& progress, const campaign::RunProgress& earlier,
                                    const hunt::Tally& tally) {
        if (earlier.seconds == 0 || earlier.most_hits <= progress.most_hits) return;
        progress.most_hits = earlier.most_hits;
        progress.share = std::max(earlier.share, 1.0 * tally.hits / earlier.most_hits);
        progress.seconds_left = earlier.seconds_left;
    }

    SpaceOptions space_;
    std::optional<unsigned> zero_words_, two_power_;
    bool unit_word_ = false;
    std::optional<hunt::Sampling> method_;
    std::optional<std::uint64_t> count_;
    RunOptions run_;
    HuntEngine engine_;
    unsigned threads_ = 1;
};

const Registration<HuntCommand> hunt_command(
    "hunt", "Find some smooth m with zero words fast, by sampling",
    "isoforge hunt --smooth 53 --bits 374:382 --two-power 384 --count 20");

}  // namespace
}  // namespace isoforge::cli
