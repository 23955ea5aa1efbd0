#pragma once

#include <chrono>
#include <string>

namespace isoforge::cli {

// "0.42 s", "17 min", "3.1 years".
std::string duration_text(double seconds);

// "591" or "1.32e+11".
std::string count_text(double count);

// A status line on standard error: redrawn in place on a terminal, and otherwise printed now and then.
class Progress {
public:
    Progress();
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    double seconds() const;

    // A line that stays.
    void say(const std::string& line) const;

    // `share` is from 0 to 1.
    void show(double share, const std::string& detail);

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool on_terminal_;
    double shown_at_ = 0;
};

}  // namespace isoforge::cli
