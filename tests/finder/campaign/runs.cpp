#include "tests/finder/campaign/runs.hpp"

#include <iterator>
#include <sstream>
#include <thread>

namespace isoforge::test {

Words operator+(Words left, const Words& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

Words words(const std::string& line) {
    std::istringstream stream(line);
    return {std::istream_iterator<std::string>(stream), {}};
}

Words program(const std::string& line) { return Words{program_path("isoforge")} + words(line); }

std::vector<std::string> hits_of(const Outcome& outcome) {
    std::vector<std::string> lines = lines_of(outcome.out);
    if (outcome.status != 0 || lines.empty()) throw std::runtime_error("the command failed: " + outcome.err);
    lines.pop_back();
    return lines;
}

nlohmann::json summary_of(const Outcome& outcome) {
    const std::vector<std::string> lines = lines_of(outcome.out);
    if (lines.empty()) throw std::runtime_error("there is no summary: " + outcome.err);
    return nlohmann::json::parse(lines.back());
}

nlohmann::json status_of(const std::string& directory) {
    return summary_of(run_isoforge({"status", "--json", directory}));
}

nlohmann::json await_progress(const std::string& directory, double share) {
    using namespace std::chrono_literals;
    for (int tries = 0; tries < 1200; ++tries, std::this_thread::sleep_for(100ms)) {
        if (!std::filesystem::exists(directory + "/run.sqlite")) continue;
        if (nlohmann::json status = status_of(directory); status["share_done"] > share) return status;
    }
    throw std::runtime_error(directory + " makes no progress");
}

const std::string long_search = "search --smooth 17 --bits 353:440 --json --backend cpu";

const std::vector<std::string>& long_search_hits() {
    static const std::vector<std::string> hits = hits_of(run_isoforge(words(long_search)));
    return hits;
}

}  // namespace isoforge::test
