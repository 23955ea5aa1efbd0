#include "host/finder/campaign/summary.hpp"
#include "host/library/field/reduction_plan.hpp"
#include "tools/cli/search/hit_file.hpp"
#include "tools/cli/search/order_options.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

class ModuliCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("FILE", "PATH", path_,
                     "A run directory, a search's output, a table with a column m, or one m a line "
                     "(default: standard input)");
        declare_range(options, "--two-power", filters_.two_power, max_modulus_bits,
                      "The values of x (default: within 10 of the length of m)");
        options.flag("--aligned", filters_.aligned, "Only x that is a multiple of the word size");
        declare_spare_bits(options, filters_);
        options.number("--top", top_, 1, UINT32_MAX, "How many to print (default: 20 in a table, else all)");
        order_.declare(options);
        declare_word(options, word_bits_);
        options.threads(threads_);
        options.allow_csv();
    }

    int run(Format format) override {
        criterion_ = moduli::Criterion(order_.choice(word_bits_));
        std::error_code unreadable;
        return std::filesystem::is_directory(path_, unreadable) ? rank_run(format) : rank_file(format);
    }

private:
    int rank_run(Format format) {
        const campaign::RunSummary run = campaign::summarize(path_);
        const search::HitSpool hits = campaign::read_hits({&run.directory, 1});
        const search::Shard shard = run.spec.shard;
        const StopOnSignal signals;
        if (!run.complete) {
            fmt::print(stderr, "Ranking the {} hits so far: this run is partial, with {:.3g}% done\n",
                       hits.size(), 100 * run.progress.share);
        }
        if (shard.count > 1)
            fmt::print(stderr, "This is only shard {}/{}; `isoforge merge` joins them\n", shard.index,
                       shard.count);
        const search::Space& space = run.spec.goal.space;
        return rank({hits.size(), [&](std::size_t i) { return Factors::of(space.primes, hits.at(i)); }},
                    space.word_bits, format);
    }

    int rank_file(Format format) {
        const HitList list = read_hit_file(path_);
        const StopOnSignal signals;  // only now, since reading may wait for ever
        for (const std::string& warning : list.warnings) fmt::print(stderr, "isoforge: {}\n", warning);
        if (word_bits_ == 0 && list.mixed_words)
            throw InputError("the hits have different word sizes; choose one with --word");
        return rank({list.odd_parts.size(), [&](std::size_t i) { return list.odd_parts[i]; }},
                    list.word_bits.value_or(moduli::default_word_bits), format);
    }

    int rank(const moduli::OddParts& odd_parts, unsigned their_word_bits, Format format) {
        filters_.word_bits = word_bits_ != 0 ? word_bits_ : their_word_bits;
        check_spare_bits(filters_);
        const std::size_t top = top_.value_or(format == Format::text ? default_top : SIZE_MAX);
        print_moduli(
            moduli::best_moduli(odd_parts, filters_, top, threads_, StopOnSignal::flag(), criterion_), format,
            order_.columns(criterion_));
        if (StopOnSignal::flag())
            fmt::print(stderr, "This result is partial: some values or proofs may be missing.\n");
        return StopOnSignal::exit_status();
    }

    std::string path_;
    moduli::Filters filters_;
    std::optional<std::size_t> top_;
    OrderOptions order_;
    moduli::Criterion criterion_;
    unsigned word_bits_ = 0;  // as in the file
    unsigned threads_ = 1;
};

const Registration<ModuliCommand> moduli_command(
    "moduli", "Rank the primes 2^x*m - 1 that a list of hits gives",
    "isoforge search --json | isoforge moduli --aligned --spare-bits 2");

}  // namespace
}  // namespace isoforge::cli
