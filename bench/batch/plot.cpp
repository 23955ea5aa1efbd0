#include "bench/batch/plot.hpp"

#include <fmt/core.h>

#include <cmath>

namespace isoforge::bench::bulk {
namespace {

constexpr double width = 900;
constexpr double height = 330;  // of a panel
constexpr double left = 70;
constexpr double right = 530;
constexpr double top = 40;
constexpr double bottom = 280;

// The palette of Okabe and Ito, which colour-blind readers can tell apart, and two greys.
constexpr const char* colours[] = {"#000000", "#888888", "#009e73", "#56b4e9", "#f0e442",
                                   "#0072b2", "#d55e00", "#cc79a7", "#e69f00", "#555555"};

std::string text(double x, double y, const char* anchor, const std::string& words) {
    std::string escaped;
    for (const char c : words) escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : std::string(1, c);
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, escaped);
}

// Whole decades that hold every value.
struct LogAxis {
    double from;
    double to;
    int least = 99;
    int most = 0;

    void include(double value) {
        least = std::min(least, static_cast<int>(std::floor(std::log10(value))));
        most = std::max({most, least + 1, static_cast<int>(std::ceil(std::log10(value)))});
    }
    double at_decade(double decade) const { return from + (to - from) * (decade - least) / (most - least); }
    double at(double value) const { return at_decade(std::log10(value)); }
};

std::string frame(const std::string& title, const LogAxis& x, const LogAxis& y) {
    std::string svg = text(left, top - 15, "start", title + ": results a second");
    for (int decade = x.least; decade <= x.most; ++decade) {
        svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#ddd'/>\n", x.at_decade(decade), top, bottom);
        svg += text(x.at_decade(decade), bottom + 16, "middle", fmt::format("1e{}", decade));
    }
    for (int decade = y.least; decade <= y.most; ++decade) {
        svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>\n", left, y.at_decade(decade), right);
        svg += text(left - 6, y.at_decade(decade) + 4, "end", fmt::format("1e{}", decade));
    }
    return svg + text((left + right) / 2, bottom + 34, "middle", "elements in the batch");
}

std::string panel(const Comparison& comparison) {
    LogAxis x{left, right};
    LogAxis y{bottom, top};
    for (const Series& series : comparison.series) {
        for (const auto& [elements, rate] : series.rates) {
            x.include(static_cast<double>(elements));
            y.include(rate);
        }
    }
    std::string svg = frame(comparison.title, x, y);
    for (std::size_t i = 0; i < comparison.series.size(); ++i) {
        const Series& series = comparison.series[i];
        const char* colour = colours[i % std::size(colours)];
        const auto dot = [&](double cx, double cy) {
            svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'/>\n", cx, cy, colour);
            return fmt::format("{:.1f},{:.1f} ", cx, cy);
        };
        std::string points;
        for (const auto& [elements, rate] : series.rates)
            points += dot(x.at(static_cast<double>(elements)), y.at(rate));
        svg += fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='1.5'/>\n", points,
                           colour);

        const double row = top + 20 * static_cast<double>(i);
        dot(right + 20, row);
        svg += text(right + 30, row + 4, "start",
                    fmt::format("{} {}: {}", series.is_on_gpu ? "GPU" : "CPU", series.mode, series.kernels));
    }
    return svg;
}

}  // namespace

std::string plot(const std::vector<Comparison>& comparisons) {
    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
        "font-size='12'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n",
        width, height * static_cast<double>(comparisons.size()));
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
        svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", height * static_cast<double>(i),
                           panel(comparisons[i]));
    }
    return svg + "</svg>\n";
}

}  // namespace isoforge::bench::bulk
