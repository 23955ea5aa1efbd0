#include "host/finder/moduli/scan.hpp"

#include <sstream>

#include "host/library/field/reduction_plan.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/space_options.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/progress.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

moduli::Variable parse_variable(const std::string& text) {
    const std::size_t equals = text.find('=');
    std::string name;
    std::istringstream(text.substr(0, equals)) >> name;
    std::vector<Integer> parts;
    std::istringstream range(equals == std::string::npos ? "" : text.substr(equals + 1) + ':');
    for (std::string part; std::getline(range, part, ':');) parts.push_back(parse_integer(part));
    if (parts.empty() || parts.size() > 3)
        throw InputError("{} is not NAME=LO:HI or NAME=LO:HI:STEP", excerpt(text));
    return {name, parts[0], parts[std::min<std::size_t>(parts.size() - 1, 1)],
            parts.size() == 3 ? parts[2] : 1};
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
        if (const double seconds = scan.predict_seconds(threads_); seconds > worth_saying) {
            fmt::print(stderr, "Scanning {} candidates will take about {}\n", count_text(total),
                       duration_text(seconds));
        }
        moduli::Ranking ranking(filters_, top_);
        const std::uint64_t tried = scan_with_progress(scan, ranking);
        print_moduli(ranking.proved(threads_), format, form.variables());
        if (tried == scan.candidates()) return done;
        fmt::print(stderr, "This result is partial: {:.3g}% of the candidates were tried.\n",
                   100 * tried / total);
        return StopOnSignal::exit_status();
    }

private:
    std::uint64_t scan_with_progress(const moduli::Scan& scan, moduli::Ranking& ranking) const {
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

const Registration<ScanCommand> registration(
    "scan", "Find and rank every prime of a form",
    "isoforge scan --form 'f*2^e-1' --range f=1:31:2 --range e=240:255");

}  // namespace
}  // namespace isoforge::cli
