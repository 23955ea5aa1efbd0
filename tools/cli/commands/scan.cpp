#include "host/finder/moduli/scan.hpp"

#include <fmt/format.h>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "tools/cli/search/order_options.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

class ScanCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("--form", "EXPR", request_.form,
                     "An expression in some variables; it may use primorial(n)", Options::required);
        options.add(
            "--range", "NAME=LO:HI[:STEP]",
            "The values of a variable, both ends included, or a list such as f=3,5,7; it may use other "
            "variables",
            [this](const std::string& text) { request_.ranges.push_back(moduli::Variable::parse(text)); },
            Options::repeated);
        options.texts(
            "--where", "EXPR", request_.conditions,
            "A condition on the variables and p, such as isprime(l), 3^b>=2^256 or smooth(p-1,2048)>2^100");
        declare_range(options, "--bits", request_.bits, max_modulus_bits, "The length of p");
        declare_spare_bits(options, request_.filters);
        declare_word(options, word_bits_);
        options.number("--top", request_.top, 1, UINT32_MAX, "How many to print (default: all)");
        order_.declare(options);
        options.threads(threads_);
        options.allow_csv();
    }

    int run(Format format) override {
        if (word_bits_ != 0) request_.filters.word_bits = word_bits_;
        check_spare_bits(request_.filters);
        request_.order = order_.choice(word_bits_);
        const moduli::Scan scan(request_);
        const auto total = static_cast<double>(scan.candidates());

        const StopOnSignal signals;
        announce(scan);
        moduli::Ranking ranking = scan.empty_ranking();
        const moduli::Scan::Counts counts = scan_with_progress(scan, ranking);
        if (counts.not_integers > 0) {
            fmt::print(stderr, "Skipped {} of {} candidates, where the form is not an integer.\n",
                       counts.not_integers, counts.tried);
        }
        if (const auto obstacle = scan.obstacle(counts)) fmt::print(stderr, "warning: {}\n", *obstacle);
        const std::vector<moduli::Shape> primes = ranking.proved(threads_, StopOnSignal::flag());
        ModuliColumns columns = order_.columns(scan.criterion());
        columns.variables = scan.variables();
        columns.twist_bound = request_.order.twist_bound;
        print_moduli(primes, format, columns);
        if (format == Format::text && !primes.empty() && !scan.variables().empty()) {
            fmt::print("{}: values at which {} is p.\n", fmt::join(scan.variables(), ", "),
                       excerpt(plain_expression(request_.form)));
        }
        if (!StopOnSignal::flag()) return done;
        fmt::print(
            stderr,
            "This result is partial: {:.3g}% of the candidates were tried, and proofs may be missing.\n",
            100 * counts.tried / total);
        return StopOnSignal::exit_status();
    }

private:
    void announce(const moduli::Scan& scan) const {
        constexpr double worth_saying = 2;
        const std::optional<double> seconds = scan.predict_seconds(threads_, StopOnSignal::flag());
        if (seconds <= worth_saying) return;
        const bool could_sieve = scan.criterion().is_by_twist() && request_.top == SIZE_MAX;
        fmt::print(stderr, "Scanning {} candidates will take about {}{}\n",
                   count_text(static_cast<double>(scan.candidates())), duration_text(*seconds),
                   could_sieve ? "; with --top, a polynomial form is sieved far faster" : "");
    }

    moduli::Scan::Counts scan_with_progress(const moduli::Scan& scan, moduli::Ranking& ranking) const {
        Progress progress;
        return scan.run(ranking, threads_, StopOnSignal::flag(), [&](std::uint64_t tried) {
            const double share = static_cast<double>(tried) / scan.candidates();
            const double seconds = progress.seconds();
            progress.show(share, fmt::format("{:.2e} a second, {} left", tried / seconds,
                                             duration_text(seconds / share - seconds)));
        });
    }

    moduli::ScanRequest request_;
    OrderOptions order_;
    unsigned word_bits_ = 0;  // unless it is given
    unsigned threads_ = 1;
};

const Registration<ScanCommand> scan_command(
    "scan", "Find and rank every prime of a form",
    "isoforge scan --form 'f*2^e-1' --range f=1:31:2 --range e=240:255");

}  // namespace
}  // namespace isoforge::cli
