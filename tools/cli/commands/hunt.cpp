#include <cmath>

#include "host/finder/campaign/hunt_agenda.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "tools/cli/search/hunt_engine.hpp"
#include "tools/cli/search/sitting.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/output_file.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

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

const char* ending_text(hunt::Ending ending) {
    switch (ending) {
        case hunt::Ending::enough_hits: return "";
        case hunt::Ending::out_of_time: return "The time ran out. ";
        case hunt::Ending::run_dry: return "Nothing new comes any more: widen the space for more hits. ";
        default: return "Stopped by a signal, so this result is partial. ";
    }
}

// Tells the rate and the expected wait: once as soon as they are known, and then on the status line.
class HuntProgress {
public:
    HuntProgress(const hunt::Goal& goal, hunt::Limits limits, double families_a_try)
        : goal_(goal), limits_(limits), families_a_try_(families_a_try) {}

    // Completes the note too, which has the rate.
    void show(const hunt::Tally& tally, campaign::Note& note) {
        const bool is_counted = limits_.hits != UINT64_MAX;
        const double time_left = std::max(limits_.seconds - progress_.seconds(), 0.0);
        note.most_hits = limits_.hits;
        note.share =
            is_counted ? 1.0 * tally.hits / limits_.hits : tally.seconds / (tally.seconds + time_left);
        if (!is_counted) note.seconds_left = time_left;
        if (note.rate == 0) return;

        const double wait = expected_wait(tally, note.rate);
        if (is_counted) note.seconds_left = wait;
        const std::string status = fmt::format(
            "{:.2e} {} a second, {} hits, {}", note.rate, goal_.unit_word ? "points" : "words", tally.hits,
            std::isinf(wait) ? "no estimate of the wait yet"
                             : (is_counted ? "expected wait " : "one every ") + duration_text(wait));
        if (progress_.seconds() > 1 && !std::exchange(announced_, true)) progress_.say(status);
        progress_.show(std::max(note.share, progress_.seconds() / limits_.seconds), status);
    }

private:
    // For the rest of the count, or without one for a hit. The model's rate counts for one family, so that
    // the hunt's own record soon outweighs it.
    double expected_wait(const hunt::Tally& tally, double rate) const {
        const double families_a_try = families_a_try_ > 0
                                          ? (tally.families + 1) / (tally.tries + 1 / families_a_try_)
                                          : tally.families / std::max(tally.tries, 1.0);
        const double usual_hits = (goal_.unit_word ? 1 : hunt::Plan::hits_a_family) * goal_.prime_share();
        const double hits_a_family = (tally.hits + 1) / (tally.families + 1 / usual_hits);
        const double family_seconds = 1 / (families_a_try * rate);
        if (limits_.hits == UINT64_MAX) return family_seconds / hits_a_family;
        return family_seconds * std::max(1.0, (limits_.hits - tally.hits) / hits_a_family);
    }

    const hunt::Goal& goal_;
    hunt::Limits limits_;
    double families_a_try_;
    Progress progress_;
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
        options.number("--seed", sitting_.seed, 0, UINT64_MAX,
                       "Repeats a run (default: that of --out, or a random one, which is printed)");
        sitting_.declare(options);
        options.allow_csv();
    }

    int run(Format format) override {
        if (unit_word_ && zero_words_) throw InputError("give either --zero-words or --unit-word");
        if (unit_word_ && sitting_.backend == Backend::cuda)
            throw InputError("--unit-word runs on the CPU; leave out --backend cuda");
        if (unit_word_) sitting_.backend = Backend::cpu;
        const hunt::Goal goal{space_.space(), zero_words_.value_or(1), unit_word_, two_power_};
        hunt::check_feasible(goal, search::Estimator(goal.space));

        const auto make_crew = [&](const campaign::Job& agreed, const auto& gpus, unsigned threads) {
            engine_ = make_hunt_engine(goal, agreed.seed, gpus, threads);
            threads_ = threads;
            return campaign::Crew{campaign::hunt_workers(goal, engine_.hunters), engine_.description};
        };
        int status = done;
        Sitting::hold(sitting_, campaign::Job::hunt_of(goal, 0), make_crew, [&](Sitting& sitting) {
            lead(sitting, format);
            status = sitting.exit_status();
        });
        return status;
    }

private:
    hunt::Limits limits() const {
        hunt::Limits limits;
        if (sitting_.seconds) limits.seconds = *sitting_.seconds;
        if (count_ || !sitting_.seconds) limits.hits = count_.value_or(default_count);
        return limits;
    }

    void lead(Sitting& sitting, Format format) const {
        const campaign::Job& job = sitting.job();
        const search::Space& space = job.goal.space;
        fmt::print(stderr, "Hunting {}, with {}, on {}, from seed {}\n", space.description(),
                   job.goal.description(), sitting.backend(), job.seed);
        moduli::Ranking ranking(filters_for(space.word_bits, two_power_), default_top);
        print_hit_header(space.word_bits, format);
        const auto [tally, ending] = hunt(sitting, job.goal, [&](const Factors& m) {
            print_hit(m, space.word_bits, format);
            if (format == Format::text) ranking.add(m);
        });

        fmt::print(stderr, "{}Found {} hits in {}, at {:.2e} tries a second\n", ending_text(ending),
                   tally.hits, duration_text(tally.seconds), tally.tries / tally.seconds);
        if (format == Format::text) print_moduli(ranking.proved(threads_), format);
        if (format != Format::json) return;
        Json summary = summary_of(space, tally.hits);
        summary.update({{"families", tally.families},
                        {"tries", tally.tries},
                        {"seed", job.seed},
                        {"ended_by", ending_name(ending)}});
        summary.update(sitting.summary());
        if (two_power_) summary["two_power"] = *two_power_;
        print_line(summary);
    }

    hunt::Outcome hunt(Sitting& sitting, const hunt::Goal& goal,
                       const std::function<void(const Factors&)>& on_hit) const {
        const double tries_a_round = engine_.hunters.front()->tries_a_round();
        hunt::Reporter reporter(goal, tries_a_round, limits().hits, on_hit);
        campaign::HuntAgenda agenda(reporter, sitting.take_earlier(), StopOnSignal::flag());
        HuntProgress progress(goal, limits(), engine_.families_a_try);
        hunt::Tally tally;
        sitting.run(agenda, [&](campaign::Note& note, double rounds) {
            flush_results();
            if (rounds > 0) note.rate *= tries_a_round;
            tally = reporter.tally(note.seconds);
            progress.show(tally, note);
            if (!reporter.ending()) return;
            note.share = 1;
            note.seconds_left = 0;
        });
        const bool is_signalled = sitting.exit_status() != done;
        return {tally,
                reporter.ending().value_or(is_signalled ? hunt::Ending::stopped : hunt::Ending::out_of_time)};
    }

    SpaceOptions space_;
    std::optional<unsigned> zero_words_, two_power_;
    bool unit_word_ = false;
    std::optional<std::uint64_t> count_;
    SittingOptions sitting_;
    HuntEngine engine_;
    unsigned threads_ = 1;
};

const Registration<HuntCommand> registration(
    "hunt", "Find some smooth m with zero words fast, by sampling",
    "isoforge hunt --smooth 53 --bits 374:382 --two-power 384 --count 20");

}  // namespace
}  // namespace isoforge::cli
