#include "bench/velu/plot.hpp"

#include <fmt/core.h>

namespace isoforge::bench {
namespace {

constexpr int last_degree = 325'000;
constexpr int most_speed_up = 8;

double x_of(double degree) { return 60 + 560 * degree / last_degree; }
double y_of(double speed_up) { return 420 - 380 * speed_up / most_speed_up; }

std::string label(double x, double y, const std::string& words, const char* anchor = "middle") {
    return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}'>{}</text>\n", x, y, anchor, words);
}

std::string axes() {
    std::string svg = label(340, 24, "Square-root Vélu at 1792 bits: speed-up of KPS + xISOG + 2 xEVAL");
    for (int speed_up = 0; speed_up <= most_speed_up; ++speed_up) {
        svg +=
            fmt::format("<path d='M{} {}H{}' stroke='#ddd'/>\n", x_of(0), y_of(speed_up), x_of(last_degree));
        svg += label(x_of(0) - 14, y_of(speed_up) + 4, std::to_string(speed_up));
    }
    for (int degree = 0; degree <= last_degree; degree += 50'000) {
        svg += label(x_of(degree), y_of(0) + 18, std::to_string(degree));
    }
    return svg + label(340, y_of(0) + 40, "degree");
}

std::string draw(const SpeedUps& series, double legend_y) {
    constexpr const char* strokes[] = {"stroke-width='2.5'", "stroke-dasharray='6 3'",
                                       "stroke-dasharray='1 3'"};
    constexpr const char* names[] = {"measured", "projected", "the paper's model"};
    const auto source = static_cast<std::size_t>(series.source);
    const char* const colour = series.cores == 2 ? "#0072b2" : series.cores == 4 ? "#d55e00" : "#009e73";
    std::string line;
    for (const auto& [degree, speed_up] : series.speed_up_by_degree) {
        line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x_of(degree), y_of(speed_up));
    }
    return fmt::format("<path d='{}M636 {}h30' fill='none' stroke='{}' {}/>\n", line, legend_y, colour,
                       strokes[source]) +
           label(672, legend_y + 4, fmt::format("{} cores, {}", series.cores, names[source]), "start");
}

}  // namespace

std::string plot_speed_ups(const std::vector<SpeedUps>& all) {
    std::string svg =
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 860 475' font-family='sans-serif' "
        "font-size='13'>\n<rect width='860' height='475' fill='white'/>\n" +
        axes();
    double legend_y = y_of(0);
    for (const SpeedUps& series : all) svg += draw(series, legend_y -= 22);
    return svg + "</svg>\n";
}

}  // namespace isoforge::bench
