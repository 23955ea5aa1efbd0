#include <fmt/format.h>

#include <algorithm>

#include "host/finder/compare/figures.hpp"

namespace isoforge::compare {
namespace {

struct ChartBar {
    double value = 0;  // none, if 0
    std::string text = "none";
    double noise = 0;
    bool is_estimate = false;
};

struct ChartPanel {
    std::string_view heading;
    std::vector<ChartBar> bars;
};

std::vector<ChartPanel> panels_of(std::span<const Contender> contenders) {
    std::vector<ChartPanel> panels;
    const auto add = [&](std::string_view heading, auto bar_of) {
        ChartPanel panel{heading, std::vector<ChartBar>(contenders.size())};
        std::ranges::transform(contenders, panel.bars.begin(), bar_of);
        if (std::ranges::max(panel.bars, {}, &ChartBar::value).value > 0) panels.push_back(std::move(panel));
    };
    for (const TaskNames& names : tasks) {
        add(names.heading, [&](const Contender& contender) {
            if (!contender.times.contains(names.task)) return ChartBar();
            const TimedFigure& figure = contender.times.at(names.task);
            const std::string degree =
                figure.degree_bits > 0 ? fmt::format(", {:.0f} bits", figure.degree_bits) : "";
            return ChartBar{figure.ns, figure.text() + degree, figure.noise, figure.is_estimate};
        });
    }
    const auto counted = [](std::optional<std::size_t> count) {
        return count ? ChartBar{static_cast<double>(*count), std::to_string(*count)} : ChartBar();
    };
    add(armv7_heading, [&](const Contender& c) { return counted(c.armv7_instructions); });
    add(cuda_heading, [&](const Contender& c) { return counted(c.cuda_instructions); });
    return panels;
}

// Okabe and Ito's colours, which the colour-blind tell apart. Past these, the letters do.
constexpr std::array bar_colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"};

// Draws from the top down.
class ChartWriter {
public:
    void line(std::string_view words, std::string_view style = "") { text(margin, y_ += row, words, style); }

    void paragraph(std::string_view words) {
        constexpr std::size_t longest = 112;
        while (words.size() > longest) {
            const std::size_t end = std::min(words.rfind(' ', longest), longest);
            line(words.substr(0, end));
            words.remove_prefix(end + 1);
        }
        line(words);
    }

    void legend(std::span<const Contender> contenders) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            bar(margin, y_ += row, 13, i, false);
            text(margin + 20, y_,
                 fmt::format("{}: {}, {} bits", contenders[i].letter, contenders[i].short_name(),
                             bit_length(contenders[i].p)));
        }
    }

    void panels(std::span<const ChartPanel> all) {
        for (std::size_t i = 0; i < all.size(); ++i) {
            const bool is_left = i % 2 == 0;
            panel(is_left ? margin : width / 2, y_ + 1.7 * row, all[i]);
            if (!is_left || i + 1 == all.size()) y_ += row * (1.7 + static_cast<double>(all[i].bars.size()));
        }
        y_ += 0.7 * row;
    }

    [[nodiscard]] std::string document() const {
        return fmt::format(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1:.0f}' viewBox='0 0 {0} {1:.0f}' "
            "font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' "
            "fill='white'/>\n{2}</svg>\n",
            width, y_ + margin, body_);
    }

private:
    static constexpr double width = 880, margin = 20, row = 19, longest_bar = 250;

    void panel(double x, double y, const ChartPanel& figures) {
        text(x, y, figures.heading, "font-weight='bold'");
        double most = 0;
        for (const ChartBar& figure : figures.bars) most = std::max(most, figure.value * (1 + figure.noise));
        for (std::size_t i = 0; i < figures.bars.size(); ++i) {
            const ChartBar& figure = figures.bars[i];
            const double length = longest_bar * figure.value / most;
            text(x, y += row, std::string(1, static_cast<char>('A' + i)));
            bar(x + 20, y, length, i, figure.is_estimate);
            if (figure.noise > 0) {
                body_ += fmt::format("<path d='M{:.1f} {:.1f}h{:.1f}v-3v6' fill='none' stroke='#333'/>\n",
                                     x + 20 + length, y - 4.5, length * figure.noise);
            }
            text(x + 26 + length * (1 + figure.noise), y, figure.text);
        }
    }

    void bar(double x, double y, double length, std::size_t contender, bool is_pale) {
        body_ += fmt::format("<rect x='{:.0f}' y='{:.1f}' width='{:.1f}' height='13' fill='{}'{}/>\n", x,
                             y - 11, length, bar_colours[contender % bar_colours.size()],
                             is_pale ? " opacity='0.45'" : "");
    }

    void text(double x, double y, std::string_view words, std::string_view style = "") {
        body_ += fmt::format("<text x='{:.0f}' y='{:.1f}' {}>", x, y, style);
        for (const char c : words) body_ += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
        body_ += "</text>\n";
    }

    std::string body_;
    double y_ = 10;
};

}  // namespace

std::string chart(std::span<const Contender> contenders, std::string_view subtitle) {
    ChartWriter writer;
    writer.line("Primes side by side: a shorter bar is better", "font-size='17' font-weight='bold'");
    writer.line(fmt::format("{} A whisker is the noise, and a pale bar an estimate.", subtitle),
                "fill='#555'");
    writer.legend(contenders);
    writer.panels(panels_of(contenders));
    writer.paragraph(verdict(contenders));
    return writer.document();
}

}  // namespace isoforge::compare
