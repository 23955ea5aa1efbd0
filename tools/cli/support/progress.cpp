#include "tools/cli/support/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace isoforge::cli {

std::string duration_text(double seconds) {
    struct Unit {
        const char* name;
        double seconds;
    };
    constexpr std::array<Unit, 4> units{{{"years", 31'557'600}, {"days", 86'400}, {"h", 3600}, {"min", 60}}};
    for (const Unit unit : units) {
        if (seconds >= 2 * unit.seconds) return fmt::format("{:.3g} {}", seconds / unit.seconds, unit.name);
    }
    return fmt::format("{:.{}f} s", std::max(seconds, 0.01), seconds < 1 ? 2 : seconds < 10 ? 1 : 0);
}

std::string count_text(double count) {
    return count >= 100 && count < 1e7 ? fmt::format("{:.0f}", count) : fmt::format("{:.3g}", count);
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
    if (on_terminal_ && shown_at_ > 0) std::fputs("\r\033[K", stderr);
}

double Progress::seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::say(const std::string& line) const {
    fmt::print(stderr, "{}{}\n", on_terminal_ ? "\r\033[K" : "", line);
}

void Progress::show(double share, const std::string& detail) {
    const double now = seconds();
    const double interval = on_terminal_ ? 0.1 : std::clamp(now / 4, 10.0, 600.0);
    if (now - shown_at_ < interval) return;
    shown_at_ = now;
    share = std::clamp(share, 0.0, 1.0);
    if (on_terminal_) {
        constexpr int width = 20;
        const std::string bar(static_cast<std::size_t>(share * width), '#');
        fmt::print(stderr, "\r[{:<{}}] {:.1f}%, {}\033[K", bar, width, 100 * share, detail);
    } else {
        fmt::print(stderr, "{:.3g}%, {}\n", 100 * share, detail);
    }
}

}  // namespace isoforge::cli
