#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "host/library/strategy/strategy.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"

namespace isoforge::strategy {
namespace {

// Okabe and Ito's colours, which stay apart for colour-blind readers. The first three go by Kind.
struct Ink {
    const char* colour;
    const char* meaning;
};
constexpr std::array<Ink, 4> inks{{{"#0072b2", "multiplication"},
                                   {"#d55e00", "evaluation"},
                                   {"#009e73", "pushed point"},
                                   {"#cc79a7", "ladder"}}};
constexpr std::size_t ladder_ink = 3;

constexpr double page_width = 1100;
constexpr double margin = 70;
constexpr double plot_width = page_width - 2 * margin;

template <class... Args>
void write(std::string& text, fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
}

class Drawing {
public:
    explicit Drawing(const Plan& plan) : plan_(plan), problem_(plan.problem) {
        draw_heading();
        draw_triangle();
        draw_timeline();
    }

    std::string svg() const {
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1:.0f}" width="{0}" height="{1:.0f}" )"
            R"(font-family="sans-serif" font-size="13">{3}<rect width="100%" height="100%" fill="white"/>{3}{2}</svg>{3})",
            page_width, y_, body_, '\n');
    }

private:
    void label(double x, double y, const std::string& text, const char* attributes = "") {
        write(body_, "<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, attributes, text);
    }

    void fill(const std::string& path, const char* colour) {
        if (!path.empty()) write(body_, "<path d=\"{}\" fill=\"{}\"/>\n", path, colour);
    }

    void stroke(const std::string& path, const char* colour, double width) {
        if (path.empty()) return;
        write(body_, "<path d=\"{}\" stroke=\"{}\" stroke-width=\"{:.2f}\" stroke-linecap=\"round\"/>\n",
              path, colour, width);
    }

    static void box(std::string& path, double x, double y, double width, double height) {
        write(path, "M{0:.2f} {1:.2f}h{2:.2f}v{3:.2f}h-{2:.2f}z", x, y, width, height);
    }

    void draw_heading() {
        label(margin, y_,
              fmt::format("Leaves: {}. Cores: {}. Steps: {}. Cost: {:.10g}.", problem_.leaves(),
                          problem_.cores, plan_.schedule.steps.size(), plan_.cost),
              R"( font-size="18")");
        const std::array used{true, true, problem_.pushed > 0, problem_.ladder > 0};
        double x = margin;
        for (std::size_t ink = 0; ink < inks.size(); ++ink) {
            if (!used[ink]) continue;
            std::string swatch;
            box(swatch, x, y_ + 15, 12, 12);
            fill(swatch, inks[ink].colour);
            label(x + 18, y_ + 26, inks[ink].meaning);
            x += 130;
        }
        y_ += 70;
    }

    void draw_triangle() {
        const int last = problem_.leaves() - 1;
        const double pitch = std::min(40.0, plot_width / std::max(last, 1));
        const auto x = [&](int column) { return margin + pitch * column; };
        const auto y = [&](int row) { return y_ + pitch * row; };
        std::array<std::string, inks.size()> paths;
        for (const auto [kind, column, row, core] : strategy_of(problem_, plan_.schedule).operations) {
            const bool skipped = column == 0 && row <= plan_.schedule.ladder_row;
            write(paths[skipped ? ladder_ink : static_cast<std::size_t>(kind)], "M{:.2f} {:.2f}{}-{:.2f}",
                  x(column), y(row), kind == Kind::mul ? 'v' : 'h', pitch);
        }
        const double pen = std::clamp(pitch / 4, 0.2, 3.0);
        for (std::size_t ink = 0; ink < inks.size(); ++ink) stroke(paths[ink], inks[ink].colour, pen);
        std::string leaves;
        for (int leaf = 0; leaf <= last; ++leaf)
            write(leaves, "M{:.2f} {:.2f}h0.01", x(leaf), y(last - leaf));
        stroke(leaves, "black", 2.5 * pen);
        label(margin, y_ - 10,
              "Strategy: curves from left to right, multiples downwards, kernels on the diagonal");
        y_ = y(last) + 45;
    }

    // A long timeline wraps into bands, so that single steps stay visible.
    void draw_timeline() {
        label(margin, y_, "Timeline of each core; grey is idle, and a tick marks each new kernel");
        y_ += 20;
        rows_ = plan_.schedule.ladder_row > 0 ? problem_.cores : 1;
        for (const TimeStep& step : plan_.schedule.steps) rows_ = std::max(rows_, step.back().core + 1);
        bands_ =
            std::clamp(static_cast<int>(plan_.schedule.steps.size() / 200 + 1), 1, std::max(48 / rows_, 1));
        row_height_ = std::clamp(800.0 / (rows_ * bands_), 1.0, 16.0);
        band_time_ = (plan_.cost > 0 ? plan_.cost : 1) / bands_;
        for (int band = 0; band < bands_; ++band) draw_axes(band);

        std::array<std::string, inks.size()> paths;
        if (plan_.schedule.ladder_row > 0) {
            bar(paths[ladder_ink], 0, 0, problem_.ladder_cost(plan_.schedule.ladder_row));
        }
        bar(paths[ladder_ink], plan_.schedule.ladder_row > 0 ? problem_.cores - 1 : 0, 0, problem_.ladder);
        std::string ticks;
        Timeline timeline(problem_, plan_.schedule.ladder_row);
        for (const TimeStep& step : plan_.schedule.steps) {
            const double begin = timeline.run(step);
            for_each_core(step, [&](std::span<const Operation> share) {
                bar(paths[static_cast<std::size_t>(share.front().kind)], share.front().core, begin,
                    begin + core_time(problem_, share));
            });
            const auto makes_kernel = [&](const Operation& operation) {
                return operation.kind != Kind::push &&
                       operation.column + operation.row == problem_.leaves() - 1;
            };
            if (std::ranges::any_of(step, makes_kernel)) {
                const int band = band_of(timeline.now());
                write(ticks, "M{:.2f} {:.2f}v-5", x_of(timeline.now(), band), top_of(band) - 1);
            }
        }
        for (std::size_t ink = 0; ink < inks.size(); ++ink) fill(paths[ink], inks[ink].colour);
        stroke(ticks, "black", 0.8);
        y_ = top_of(bands_) + 10;
    }

    int band_of(double time) const { return std::min(static_cast<int>(time / band_time_), bands_ - 1); }
    double x_of(double time, int band) const { return margin + plot_width * (time / band_time_ - band); }
    double top_of(int band) const { return y_ + band * (rows_ * row_height_ + 36); }

    void draw_axes(int band) {
        std::string background;
        box(background, margin, top_of(band), plot_width, rows_ * row_height_);
        fill(background, "#e8e8e8");
        const int stride = static_cast<int>(std::ceil(12 / row_height_));
        for (int core = 0; core < rows_; core += stride) {
            label(margin - 6, top_of(band) + (core + 0.5) * row_height_ + 4, fmt::format("core {}", core),
                  R"( text-anchor="end" font-size="11")");
        }
        constexpr int divisions = 4;
        for (int i = 0; i <= divisions; ++i) {
            label(margin + plot_width * i / divisions, top_of(band) + rows_ * row_height_ + 14,
                  fmt::format("{:.6g}", band_time_ * (band + 1.0 * i / divisions)),
                  R"( text-anchor="middle" font-size="11" fill="#555")");
        }
    }

    void bar(std::string& path, int core, double begin, double end) const {
        for (int band = band_of(begin); band <= band_of(end) && begin < end; ++band) {
            const double left = std::max(x_of(begin, band), margin);
            const double width = std::min(x_of(end, band), margin + plot_width) - left;
            if (width <= 0) continue;
            box(path, left, top_of(band) + (core + 0.05) * row_height_, width - std::min(0.1 * width, 1.0),
                0.9 * row_height_);
        }
    }

    const Plan& plan_;
    const Problem& problem_;
    std::string body_;
    double y_ = 40;  // how far down the page the drawing has got
    int rows_ = 1;
    int bands_ = 1;
    double row_height_ = 0;
    double band_time_ = 0;
};

}  // namespace

std::string to_svg(const Plan& plan) { return Drawing(plan).svg(); }

}  // namespace isoforge::strategy
