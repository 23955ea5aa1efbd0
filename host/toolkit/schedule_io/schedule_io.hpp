// Plans as text: the stored format, a picture, and C source (docs/strategies.md).
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {

// Members of the JSON object that describe a plan but are no part of it. A reader ignores them.
using Remarks = std::vector<std::pair<std::string, std::variant<std::string, double>>>;

// One line, without its end. Throws std::invalid_argument if it would be too long to load.
std::string to_json(const Plan& plan, const Remarks& remarks = {});

// The most that a reader takes. The size holds about 700,000 operations.
inline constexpr std::size_t max_schedule_bytes = 16 << 20;

// Both validate the schedule and its stated cost, and throw std::invalid_argument. Keys are found as
// JsonRecord does, and `warning` names those that had no effect, or is left empty.
Plan from_json(std::string_view text, std::string& warning);
Plan load_plan(const std::filesystem::path& file, std::string& warning);

// The triangle, and below it the timeline of each core.
std::string to_svg(const Plan& plan);

// The linear representation, as SIKE-style code takes it. Throws std::invalid_argument unless the plan
// follows a canonical strategy.
std::string to_c_array(const Plan& plan);

struct Run {
    LinkCost link;
    int count;
};

// A chain as runs of equal links.
std::vector<Run> runs_of(const std::vector<LinkCost>& chain);
// The same for people: "5^2 3^119 5".
std::string describe_order(const std::vector<LinkCost>& chain);
// Throws std::invalid_argument if the chain would get too long.
void append(std::vector<LinkCost>& chain, const Run& run);

}  // namespace isoforge::strategy
