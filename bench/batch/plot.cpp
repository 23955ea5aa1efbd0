#include "bench/batch/plot.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace isoforge::bench::bulk {
namespace {

// At the width of a page's text, the type is about 8 points.
constexpr double width = 860;
constexpr double height = 380;  // of a panel
constexpr double left = 76;
constexpr double right = 540;
constexpr double top = 40;
constexpr double bottom = 320;
constexpr double caption_height = 62;

// The palette of Okabe and Ito, which colour-blind readers can tell apart. In grey, the marks and dashes do.
constexpr std::array colours{"#000000", "#777777", "#009e73", "#56b4e9",
                             "#cc79a7", "#0072b2", "#d55e00", "#e69f00"};
constexpr std::array marks{"m-3.5 -3.5h7v7h-7z", "m0 -4.5l4.5 8h-9z", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
                           "m0 -5l5 5l-5 5l-5 -5z", "m0 4.5l4.5 -8h-9z"};

std::string escaped(std::string_view words) {
    std::string markup;
    for (const char c : words) markup += c == '&' ? "&amp;" : c == '<' ? "&lt;" : std::string(1, c);
    return markup;
}

std::string text(double x, double y, std::string_view anchor, std::string_view markup,
                 std::string_view style = "") {
    return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor, style,
                       markup);
}

std::string power_text(int base, int exponent) {
    return fmt::format("{}<tspan dy='-6' font-size='10'>{}</tspan>", base, exponent);
}

// Whole powers of the base that hold every value.
struct LogAxis {
    double from;
    double to;
    int base;
    int least = 99;
    int most = 0;

    double exponent_of(double value) const { return std::log2(value) / std::log2(base); }
    void include(double value) {
        least = std::min(least, static_cast<int>(std::floor(exponent_of(value))));
        most = std::max({most, least + 1, static_cast<int>(std::ceil(exponent_of(value)))});
    }
    double at_power(double exponent) const {
        return from + (to - from) * (exponent - least) / (most - least);
    }
    double at(double value) const { return at_power(exponent_of(value)); }
};

std::string frame(const std::string& title, const LogAxis& x, const LogAxis& y) {
    std::string svg = text(left, top - 14, "start", escaped(title), "font-weight='bold'");
    for (int power = x.least; power <= x.most; power += x.most - x.least > 8 ? 2 : 1) {
        svg += fmt::format("<path d='M{:.1f} {}V{}' stroke='#e4e4e4'/>\n", x.at_power(power), top, bottom);
        svg += text(x.at_power(power), bottom + 21, "middle", power_text(x.base, power));
    }
    for (int power = y.least; power <= y.most; ++power) {
        svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#e4e4e4'/>\n", left, y.at_power(power), right);
        svg += text(left - 12, y.at_power(power) + 5, "end", power_text(y.base, power));
        for (int digit = 2; digit < y.base && power < y.most; ++digit)
            svg += fmt::format("<path d='M{} {:.1f}h-4' stroke='black'/>\n", left - 7,
                               y.at_power(power + y.exponent_of(digit)));
    }
    svg += fmt::format("<path d='M{} {}V{}H{}' fill='none' stroke='black'/>\n", left - 7, top, bottom, right);
    const double middle = (top + bottom) / 2;
    return svg + text((left + right) / 2, bottom + 42, "middle", "elements in the batch") +
           text(22, middle, "middle", "results a second",
                fmt::format("transform='rotate(-90 22 {})'", middle));
}

class SeriesPen {
public:
    SeriesPen(const Series& series, std::size_t index)
        : colour_(colours[index % colours.size()]),
          mark_(marks[index % marks.size()]),
          is_dashed_(series.mode == "transfers"),
          is_filled_(series.mode != "chain") {}

    std::string line(const std::string& points) const {
        return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='1.5'{}/>\n", points,
                           colour_, is_dashed_ ? " stroke-dasharray='6 3'" : "");
    }
    std::string mark(double x, double y) const {
        return fmt::format("<path d='M{:.1f} {:.1f}{}' stroke='{}' stroke-width='1.3' fill='{}'/>\n", x, y,
                           mark_, colour_, is_filled_ ? colour_ : "white");
    }
    std::string whisker(double x, double from, double to) const {
        return fmt::format("<path d='M{:.1f} {:.1f}V{:.1f}h-3h6' stroke='{}' fill='none'/>\n", x, from, to,
                           colour_);
    }

private:
    const char* colour_;
    const char* mark_;
    bool is_dashed_, is_filled_;
};

// All panels share their axes.
std::pair<LogAxis, LogAxis> axes_for(const std::vector<Comparison>& comparisons) {
    LogAxis x{left, right, 2};
    LogAxis y{bottom, top, 10};
    for (const Comparison& comparison : comparisons) {
        for (const Series& series : comparison.series) {
            for (const auto& [elements, rate] : series.rates) {
                x.include(static_cast<double>(elements));
                y.include(rate.best);
                y.include(rate.median);
            }
        }
    }
    return {x, y};
}

std::string panel(const Comparison& comparison, const LogAxis& x, const LogAxis& y) {
    std::string svg = frame(comparison.title, x, y);
    for (std::size_t i = 0; i < comparison.series.size(); ++i) {
        const Series& series = comparison.series[i];
        const SeriesPen pen(series, i);
        std::string points;
        std::string over_them;
        for (const auto& [elements, rate] : series.rates) {
            const double across = x.at(static_cast<double>(elements));
            points += fmt::format("{:.1f},{:.1f} ", across, y.at(rate.best));
            over_them +=
                pen.whisker(across, y.at(rate.best), y.at(rate.median)) + pen.mark(across, y.at(rate.best));
        }
        const bool is_joined = series.mode != "chain";  // which has only a few of the sizes
        svg += (is_joined ? pen.line(points) : "") + over_them;

        const double row = top + 8 + 22 * static_cast<double>(i);
        if (is_joined && series.rates.size() > 1)
            svg += pen.line(fmt::format("{0},{2} {1},{2}", right + 18, right + 48, row));
        svg += pen.mark(right + 33, row);
        svg += text(
            right + 56, row + 4, "start",
            escaped(fmt::format("{} {}, {}", series.is_on_gpu ? "GPU" : "CPU", series.kernels, series.mode)),
            "font-size='13'");
    }
    return svg;
}

}  // namespace

std::string plot(const std::vector<Comparison>& comparisons, const std::string& devices) {
    const auto [x, y] = axes_for(comparisons);
    const double panels_height = height * static_cast<double>(comparisons.size());
    std::string svg = fmt::format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
        "font-family='sans-serif' "
        "font-size='14'>\n"
        "<rect width='100%' height='100%' fill='white'/>\n",
        width, panels_height + caption_height);
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
        svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", height * static_cast<double>(i),
                           panel(comparisons[i], x, y));
    }
    svg += text(left, panels_height + 12, "start", escaped(devices) + ".", "font-size='12'");
    svg += text(left, panels_height + 30, "start",
                "A mark is the fastest run, and its whisker reaches the median.", "font-size='12'");
    svg += text(left, panels_height + 48, "start",
                "Resident: vectors stay in place. Transfers: from and to bytes in host memory. Chain: "
                "dependent operations.",
                "font-size='12'");
    return svg + "</svg>\n";
}

}  // namespace isoforge::bench::bulk
