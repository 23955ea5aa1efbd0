#include "host/finder/moduli/scan.hpp"

#include <fmt/format.h>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/compound.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

moduli::Variable parse_variable(const std::string& text) {
    const std::string plain = plain_text(text);
    const std::size_t equals = plain.find('=');
    if (equals == std::string::npos)
        throw InputError("{} is not NAME=LO:HI or NAME=LO:HI:STEP", excerpt(text));
    const auto [first, last, step] = parse_progression(plain.substr(equals + 1));
    return {std::string(trimmed({plain.data(), equals})), first, last, step};
}

class ScanCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("--form", "EXPR", form_, "An expression in some variables; it may use primorial(n)",
                     Options::required);
        options.add(
            "--range", "NAME=LO:HI[:STEP]", "The values of a variable, both ends included",
            [this](const std::string& text) { ranges_.push_back(parse_variable(text)); }, Options::repeated);
        declare_range(options, "--bits", bits_, max_modulus_bits, "The length of p");
        declare_spare_bits(options, filters_);
        declare_word(options, filters_.word_bits);
        options.number("--top", top_, 1, UINT32_MAX, "How many to print (default: all)");
        options.threads(threads_);
        options.allow_csv();
    }

    int run(Format format) override {
        check_spare_bits(filters_);
        const Expression form(form_);
        const moduli::Scan scan(form, ranges_, bits_, filters_);
        const auto total = static_cast<double>(scan.candidates());

        const StopOnSignal signals;
        constexpr double worth_saying = 2;
        if (const double seconds = scan.predict_seconds(threads_, StopOnSignal::flag());
            seconds > worth_saying) {
            fmt::print(stderr, "Scanning {} candidates will take about {}\n", count_text(total),
                       duration_text(seconds));
        }
        moduli::Ranking ranking(filters_, top_);
        const auto [tried, not_integers] = scan_with_progress(scan, ranking);
        if (not_integers > 0) {
            fmt::print(stderr, "Skipped {} of {} candidates, where the form is not an integer.\n",
                       not_integers, tried);
        }
        const std::vector<moduli::Shape> primes = ranking.proved(threads_, StopOnSignal::flag());
        print_moduli(primes, format, form.variables());
        if (format == Format::text && !primes.empty() && !form.variables().empty()) {
            fmt::print("{}: values at which {} is p.\n", fmt::join(form.variables(), ", "),
                       excerpt(plain_expression(form_)));
        }
        if (!StopOnSignal::flag()) return done;
        fmt::print(
            stderr,
            "This result is partial: {:.3g}% of the candidates were tried, and proofs may be missing.\n",
            100 * tried / total);
        return StopOnSignal::exit_status();
    }

private:
    moduli::Scan::Counts scan_with_progress(const moduli::Scan& scan, moduli::Ranking& ranking) const {
        Progress progress;
        return scan.run(ranking, threads_, StopOnSignal::flag(), [&](std::uint64_t tried) {
            const double share = static_cast<double>(tried) / scan.candidates();
            const double seconds = progress.seconds();
            progress.show(share, fmt::format("{:.2e} a second, {} left", tried / seconds,
                                             duration_text(seconds / share - seconds)));
        });
    }

    std::string form_;
    std::vector<moduli::Variable> ranges_;
    std::optional<moduli::Range> bits_;
    moduli::Filters filters_;
    std::size_t top_ = SIZE_MAX;
    unsigned threads_ = 1;
};

const Registration<ScanCommand> scan_command(
    "scan", "Find and rank every prime of a form",
    "isoforge scan --form 'f*2^e-1' --range f=1:31:2 --range e=240:255");

}  // namespace
}  // namespace isoforge::cli
