#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace isoforge::test {

using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right);

// The words of a command line, split at its spaces.
Words words(const std::string& line);

// The same, after the program's path.
Words program(const std::string& line);

// The lines of --json before the summary, which the command must reach with status 0.
std::vector<std::string> hits_of(const Outcome& outcome);
nlohmann::json summary_of(const Outcome& outcome);

nlohmann::json status_of(const std::string& directory);

// Waits until more than this share is saved, and returns the status then.
nlohmann::json await_progress(const std::string& directory, double share = 0);

// A search that takes under a second, or minutes with --method brute; and its hits.
extern const std::string long_search;
const std::vector<std::string>& long_search_hits();

}  // namespace isoforge::test
