#include <fmt/format.h>

#include <algorithm>

#include "host/finder/compare/measurement.hpp"
#include "host/toolkit/timing/processor.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/command.hpp"
#include "tools/cli/support/exit_on_signal.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {
namespace {

using compare::Contender;

Json contender_json(const Contender& contender, unsigned extension) {
    Json object = {{"p", contender.name},
                   {"letter", std::string(1, contender.letter)},
                   {"bits", bit_length(contender.p)},
                   {"ext", extension}};
    Json noise = Json::object();
    Json degree_bits = Json::object();
    Json estimated = Json::array();
    for (const compare::TaskNames& names : compare::tasks) {
        const std::string key(names.key);
        object[key + "_ns"] = nullptr;
        if (!contender.times.contains(names.task)) continue;
        const compare::TimedFigure& figure = contender.times.at(names.task);
        object[key + "_ns"] = figure.ns;
        noise[key] = figure.noise;
        if (figure.degree_bits > 0) degree_bits[key] = figure.degree_bits;
        if (figure.is_estimate) estimated.push_back(key);
    }
    const auto counted = [](std::optional<std::size_t> count) { return count ? Json(*count) : Json(); };
    object.update({{"batch_mul_per_second", contender.batch_rate()},
                   {"armv7_instructions", counted(contender.armv7_instructions)},
                   {"cuda_instructions", counted(contender.cuda_instructions)},
                   {"noise", noise},
                   {"degree_bits", degree_bits},
                   {"estimated", estimated}});
    return object;
}

// A row for each figure that some contender has, and a column for each contender.
void print_figures(std::span<const Contender> contenders) {
    std::vector<Table::Column> columns{{"", ""}};
    for (const Contender& contender : contenders) columns.push_back({"", std::string(1, contender.letter)});
    Table table("", columns);
    const auto add = [&](std::string_view heading, const std::function<Cell(const Contender&)>& cell_of) {
        std::vector<Cell> row{std::string(heading)};
        std::ranges::transform(contenders, std::back_inserter(row), cell_of);
        if (std::ranges::count(row, "-", &Cell::text) < std::ssize(contenders)) table.add(std::move(row));
    };
    for (const compare::TaskNames& names : compare::tasks) {
        const auto add_figure = [&](std::string_view heading, Cell (*cell_of)(const compare::TimedFigure&)) {
            add(heading, [&](const Contender& c) {
                return c.times.contains(names.task) ? cell_of(c.times.at(names.task)) : Cell();
            });
        };
        add_figure(names.heading, [](const compare::TimedFigure& figure) {
            return Cell(fmt::format("{} ±{:.0f}%", figure.text(), 100 * figure.noise));
        });
        add_figure("  bits of its degree", [](const compare::TimedFigure& figure) {
            return figure.degree_bits > 0 ? Cell(figure.degree_bits, "{:.0f}") : Cell();
        });
        if (names.task == compare::Task::batch)
            add("  millions a second", [](const Contender& c) { return Cell(c.batch_rate() / 1e6); });
    }
    const auto counted = [](std::optional<std::size_t> count) { return count ? Cell(*count) : Cell(); };
    add(compare::armv7_heading, [&](const Contender& c) { return counted(c.armv7_instructions); });
    add(compare::cuda_heading, [&](const Contender& c) { return counted(c.cuda_instructions); });
    table.print(Format::text);
}

void print_comparison(std::span<const Contender> contenders, std::string_view caption) {
    for (const Contender& contender : contenders)
        fmt::print("{}: {}, {} bits\n", contender.letter, contender.short_name(), bit_length(contender.p));
    constexpr std::size_t columns_a_table = 6;
    for (std::size_t first = 0; first < contenders.size(); first += columns_a_table) {
        fmt::print("\n");
        print_figures(contenders.subspan(first, std::min(columns_a_table, contenders.size() - first)));
    }
    fmt::print("\n{} ± is the noise, and ~ an estimate.\n{}\n", caption, compare::verdict(contenders));
}

class CompareCommand : public Command {
public:
    void declare(Options& options) override {
        options.texts("P", "PRIME", texts_, "Two or more primes, as expressions or presets");
        options.choice("--ext", extension_, {{"1", 1}, {"2", 2}},
                       "The field of the isogenies: Fp or Fp2 (default: 2, if every p = 3 mod 4)");
        options.positive("--seconds", "T", seconds_,
                         "About how long to measure (default: 1, and 0.5 more a prime)");
        options.text("--svg", "FILE", svg_, "Draw the figures");
    }

    int run(Format format) override {
        const ExitOnSignal signals;
        std::vector<Contender> contenders = compare::read_contenders(texts_);
        const unsigned extension = extension_for(contenders);
        if (svg_) check_writable(*svg_);
        warn_of_lengths(contenders);
        compare::measure(contenders, extension,
                         seconds_.value_or(1 + 0.5 * static_cast<double>(contenders.size())));

        const std::string caption = fmt::format("One core of {}; isogenies over {}.", processor_name(),
                                                extension == 2 ? "Fp2" : "Fp");
        if (format == Format::text) {
            print_comparison(contenders, caption);
        } else {
            const Json shared = {{"processor", processor_name()}, {"verdict", compare::verdict(contenders)}};
            for (const Contender& contender : contenders) {
                Json object = contender_json(contender, extension);
                object.update(shared);
                print_line(object);
            }
        }
        if (svg_) signals.hold_during([&] { write_output(*svg_, compare::chart(contenders, caption)); });
        return done;
    }

private:
    [[nodiscard]] unsigned extension_for(std::span<const Contender> contenders) const {
        const auto without =
            std::ranges::find_if(contenders, [](const Contender& c) { return c.p % 4 != 3; });
        if (without == contenders.end()) return extension_ == 0 ? 2 : extension_;
        if (extension_ == 2)
            throw InputError("{} is not 3 mod 4, so the library has no Fp2 for it; drop --ext 2",
                             excerpt(without->name));
        return 1;
    }

    static void warn_of_lengths(std::span<const Contender> contenders) {
        const auto [least, most] = std::ranges::minmax_element(contenders, {}, &Contender::p);
        if (bit_length(least->p) == bit_length(most->p)) return;
        fmt::print(stderr,
                   "warning: the lengths differ: {} has {} bits and {} has {}, and a shorter prime may be "
                   "less secure\n",
                   least->letter, bit_length(least->p), most->letter, bit_length(most->p));
    }

    std::vector<std::string> texts_;
    unsigned extension_ = 0;  // unless it is given
    std::optional<double> seconds_;
    std::optional<std::string> svg_;
};

const Registration<CompareCommand> compare_command(
    "compare", "Time primes side by side, and say which is faster for what",
    "isoforge compare sike-p751 zero32-764 --svg primes.svg");

}  // namespace
}  // namespace isoforge::cli
