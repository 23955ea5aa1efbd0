#include <random>

#include "host/field/reduction_plan.hpp"
#include "host/hunt/plan.hpp"
#include "host/hunt/run.hpp"
#include "tools/cli/search/hunt_engine.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

constexpr std::uint64_t default_count = 10;

std::string goal_text(const hunt::Goal& goal) {
    const unsigned bits = goal.space.word_bits;
    return fmt::format("{}{}",
                       goal.unit_word ? fmt::format("a lowest {}-bit word of 1", bits)
                       : goal.zero_words == 1
                           ? fmt::format("a zero {}-bit word", bits)
                           : fmt::format("{} zero {}-bit words in a row", goal.zero_words, bits),
                       goal.two_power ? fmt::format(" and 2^{}*m - 1 prime", *goal.two_power) : "");
}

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

    void show(const hunt::Tally& tally) {
        const std::string status =
            fmt::format("{:.2e} {} a second, {} hits, {}", tally.tries / tally.seconds,
                        goal_.unit_word ? "points" : "words", tally.hits, wait_text(tally));
        if (tally.seconds > 1 && !std::exchange(announced_, true)) progress_.say(status);
        progress_.show(std::max(tally.seconds / limits_.seconds, 1.0 * tally.hits / limits_.hits), status);
    }

private:
    // The model's rate counts for one family, so that the hunt's own record soon outweighs it.
    std::string wait_text(const hunt::Tally& tally) const {
        const double families_a_try = families_a_try_ > 0
                                          ? (tally.families + 1) / (tally.tries + 1 / families_a_try_)
                                          : tally.families / tally.tries;
        if (families_a_try == 0) return "no estimate of the wait yet";
        const double usual_hits = (goal_.unit_word ? 1 : hunt::Plan::hits_a_family) * goal_.prime_share();
        const double hits_a_family = (tally.hits + 1) / (tally.families + 1 / usual_hits);
        const double family_seconds = tally.seconds / (families_a_try * tally.tries);
        if (limits_.hits == UINT64_MAX) return "one every " + duration_text(family_seconds / hits_a_family);
        return "expected wait " +
               duration_text(family_seconds * std::max(1.0, (limits_.hits - tally.hits) / hits_a_family));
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
        options.positive("--seconds", "T", seconds_, "Stop after this time");
        options.number("--seed", seed_, 0, UINT64_MAX,
                       "Repeats a run (default: a random one, which is printed)");
        declare_backend(options, backend_);
        options.threads(threads_);
        options.allow_csv();
    }

    int run(Format format) override {
        if (unit_word_ && zero_words_) throw InputError("give either --zero-words or --unit-word");
        if (unit_word_ && backend_ == Backend::cuda)
            throw InputError("--unit-word runs on the CPU; leave out --backend cuda");
        const hunt::Goal goal{space_.space(), zero_words_.value_or(1), unit_word_, two_power_};
        hunt::check_feasible(goal, search::Estimator(goal.space));
        std::random_device entropy;
        const std::uint64_t seed =
            seed_.value_or(std::uint64_t{entropy()} << 21 ^ entropy());  // 53 bits survive JSON
        const HuntEngine engine =
            make_hunt_engine(goal, seed, choose_gpus(unit_word_ ? Backend::cpu : backend_), threads_);

        const StopOnSignal signals;
        fmt::print(stderr, "Hunting {}, with {}, on {}, from seed {}\n", goal.space.description(),
                   goal_text(goal), engine.description, seed);
        moduli::Filters filters;
        filters.word_bits = goal.space.word_bits;
        if (two_power_) filters.two_power = {*two_power_, *two_power_};
        moduli::Ranking ranking(filters, default_top);
        const auto [tally, ending] = hunt_and_print(goal, engine, format, ranking);

        fmt::print(stderr, "{}Found {} hits in {}, at {:.2e} tries a second\n", ending_text(ending),
                   tally.hits, duration_text(tally.seconds), tally.tries / tally.seconds);
        if (format == Format::text) print_moduli(ranking.proved(threads_), format);
        if (format == Format::json) {
            Json summary = summary_of(goal.space, tally.hits);
            summary.update({{"families", tally.families},
                            {"tries", tally.tries},
                            {"seconds", tally.seconds},
                            {"seed", seed},
                            {"ended_by", ending_name(ending)},
                            {"backend", engine.description}});
            if (two_power_) summary["two_power"] = *two_power_;
            print_line(summary);
        }
        return StopOnSignal::exit_status();
    }

private:
    hunt::Outcome hunt_and_print(const hunt::Goal& goal, const HuntEngine& engine, Format format,
                                 moduli::Ranking& ranking) const {
        hunt::Limits limits;
        if (seconds_) limits.seconds = *seconds_;
        if (count_ || !seconds_) limits.hits = count_.value_or(default_count);
        HuntProgress progress(goal, limits, engine.families_a_try);

        if (format == Format::csv) print_csv_header();
        const auto on_hit = [&](const Factors& m) {
            if (format != Format::text) return print_hit(m, goal.space.word_bits, format);
            fmt::print("m = {}\n", m.to_string());
            ranking.add(m);
        };
        const auto on_progress = [&](const hunt::Tally& tally) {
            std::fflush(stdout);
            progress.show(tally);
        };
        return hunt::run_hunt(goal, engine.hunters, limits, StopOnSignal::flag(), {on_hit, on_progress});
    }

    SpaceOptions space_;
    std::optional<unsigned> zero_words_, two_power_;
    bool unit_word_ = false;
    std::optional<std::uint64_t> count_, seed_;
    std::optional<double> seconds_;
    Backend backend_ = Backend::automatic;
    unsigned threads_ = 1;
};

const Registration<HuntCommand> registration(
    "hunt", "Find some smooth m with zero words fast, by sampling",
    "isoforge hunt --smooth 53 --bits 374:382 --two-power 384 --count 20");

}  // namespace
}  // namespace isoforge::cli
