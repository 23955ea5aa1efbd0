#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <limits>

#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"

namespace isoforge::strategy {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;

// A sum of decimal costs, without the noise in its last bits.
double rounded(double value) { return std::stod(fmt::format("{:.12g}", value)); }

void write_problem(Json& object, const Problem& problem) {
    object["leaves"] = problem.leaves();
    object["cores"] = problem.cores;
    if (problem.uniform()) {
        object["mul"] = problem.chain.front().mul;
        object["iso"] = problem.chain.front().iso;
    }
    if (!problem.uniform() || problem.chain.front().degree != 0) {
        for (const auto& [link, count] : runs_of(problem.chain)) {
            object["chain"].push_back(
                {{"degree", link.degree}, {"count", count}, {"mul", link.mul}, {"iso", link.iso}});
        }
    }
    if (problem.pushed > 0) object["pushed"] = problem.pushed;
    if (problem.sync > 0) object["sync"] = problem.sync;
    if (problem.ladder > 0) object["ladder"] = problem.ladder;
    if (problem.width() > 1) object["lanes"] = problem.lanes;
}

const Json& member(const Json& object, const char* key) {
    if (!object.contains(key)) throw InputError("\"{}\" is missing", key);
    return object[key];
}

template <class Whole = int>
Whole whole(const Json& value, std::string_view what) {
    constexpr Whole most = std::numeric_limits<Whole>::max();
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > static_cast<std::uint64_t>(most)) {
        throw InputError("{} must be a whole number from 0 to {}", what, most);
    }
    return value.get<Whole>();
}

double real(const Json& value, std::string_view what) {
    if (!value.is_number()) throw InputError("{} must be a number", what);
    return value.get<double>();
}

const Json::array_t& list(const Json& value, std::string_view what) {
    if (!value.is_array()) throw InputError("{} must be a list", what);
    return value.get_ref<const Json::array_t&>();
}

LinkCost read_link(const Json& object) {
    return {real(member(object, "mul"), "\"mul\""), real(member(object, "iso"), "\"iso\""),
            object.contains("degree") ? whole<std::uint32_t>(object["degree"], "\"degree\"") : 0};
}

Problem read_problem(const Json& object) {
    Problem problem;
    const int leaves = whole(member(object, "leaves"), "\"leaves\"");
    if (object.contains("chain")) {
        for (const Json& run : list(object["chain"], "\"chain\"")) {
            append(problem.chain, {read_link(run), whole(member(run, "count"), "\"count\"")});
        }
    } else {
        append(problem.chain, {read_link(object), leaves});
    }
    if (problem.leaves() != leaves) {
        throw InputError("\"chain\" has {} isogenies, but \"leaves\" is {}", problem.leaves(), leaves);
    }
    problem.cores = whole(member(object, "cores"), "\"cores\"");
    if (object.contains("pushed")) problem.pushed = whole(object["pushed"], "\"pushed\"");
    if (object.contains("sync")) problem.sync = real(object["sync"], "\"sync\"");
    if (object.contains("ladder")) problem.ladder = real(object["ladder"], "\"ladder\"");
    if (object.contains("lanes")) {
        problem.lanes.clear();
        for (const Json& lane : list(object["lanes"], "\"lanes\""))
            problem.lanes.push_back(real(lane, "a lane's cost"));
    }
    return problem;
}

Operation read_operation(const Json& value, int core) {
    if (value.is_array() && value.size() == 3) {
        for (const Kind kind : {Kind::mul, Kind::iso, Kind::push}) {
            if (value[0] == name(kind))
                return {kind, whole(value[1], "a column"), whole(value[2], "a row"), core};
        }
    }
    throw InputError("an operation must be [\"mul\", \"iso\" or \"push\", column, row]");
}

// Without a placement, each operation has a core of its own.
TimeStep read_step(const Json& operations, const Json* placement) {
    list(operations, "a step");
    if (placement != nullptr && list(*placement, "its placement").size() != operations.size()) {
        throw InputError("its placement must name one core for each operation");
    }
    TimeStep step;
    for (std::size_t i = 0; i < operations.size(); ++i) {
        step.push_back(read_operation(operations[i],
                                      placement ? whole((*placement)[i], "a core") : static_cast<int>(i)));
    }
    sort_by_core(step);
    return step;
}

Schedule read_schedule(const Json& object) {
    Schedule schedule;
    if (object.contains("ladder_row")) schedule.ladder_row = whole(object["ladder_row"], "\"ladder_row\"");
    const auto& steps = list(member(object, "steps"), "\"steps\"");
    const auto* placement =
        object.contains("placement") ? &list(object["placement"], "\"placement\"") : nullptr;
    if (placement != nullptr && placement->size() != steps.size()) {
        throw InputError("\"placement\" has {} entries for {} steps", placement->size(), steps.size());
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        try {
            schedule.steps.push_back(read_step(steps[i], placement ? &(*placement)[i] : nullptr));
        } catch (const InputError& error) {
            throw InputError("step {}: {}", i + 1, error.what());
        }
    }
    return schedule;
}

// The parser has no limits of its own.
void check_limits(std::string_view text) {
    if (text.size() > max_schedule_bytes) {
        throw InputError("the schedule is past the limit of {} MiB", max_schedule_bytes >> 20);
    }
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '\\') ++at;
        if (c == '"') in_string = !in_string;
        if (in_string) continue;
        depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        if (depth > max_schedule_depth) {
            throw InputError("the schedule nests past the limit of {} levels", max_schedule_depth);
        }
    }
}

Plan read_plan(std::string_view text) {
    check_limits(text);
    Json object;
    try {
        object = Json::parse(text);
    } catch (const Json::exception& error) {
        throw InputError("not JSON: {:.200}", error.what());
    }
    if (!object.is_object()) throw InputError("a schedule must be a JSON object");
    if (const int version = object.contains("version") ? whole(object["version"], "\"version\"") : 1;
        version != format_version) {
        throw InputError("the schedule has format version {}, and this program reads {}", version,
                         format_version);
    }
    Plan plan{read_problem(object), read_schedule(object)};
    validate(plan.problem, plan.schedule);
    plan.cost = cost(plan.problem, plan.schedule);
    if (const double stated = object.contains("cost") ? real(object["cost"], "\"cost\"") : plan.cost;
        std::abs(stated - plan.cost) > 1e-9 * plan.cost) {
        throw InputError("the stated cost is {}, but the steps cost {}", stated, rounded(plan.cost));
    }
    return plan;
}

}  // namespace

std::vector<Run> runs_of(const std::vector<LinkCost>& chain) {
    std::vector<Run> runs;
    for (const LinkCost& link : chain) {
        if (runs.empty() || runs.back().link != link) runs.push_back({link, 0});
        ++runs.back().count;
    }
    return runs;
}

void append(std::vector<LinkCost>& chain, const Run& run) {
    if (run.count > max_leaves - std::ssize(chain))
        throw InputError("a chain has at most {} isogenies", max_leaves);
    chain.insert(chain.end(), run.count, run.link);
}

std::string to_json(const Plan& plan, const Remarks& remarks) {
    Json object{{"version", format_version}};
    write_problem(object, plan.problem);
    object["cost"] = rounded(plan.cost);
    for (const auto& [key, value] : remarks) {
        const double* number = std::get_if<double>(&value);
        object[key] = number ? Json(rounded(*number)) : Json(std::get<std::string>(value));
    }
    if (plan.schedule.ladder_row > 0) object["ladder_row"] = plan.schedule.ladder_row;
    Json steps = Json::array();
    Json placement = Json::array();
    for (const TimeStep& step : plan.schedule.steps) {
        Json& operations = steps.emplace_back();
        Json& cores = placement.emplace_back();
        for (const Operation& operation : step) {
            operations.push_back(Json::array({name(operation.kind), operation.column, operation.row}));
            cores.push_back(operation.core);
        }
    }
    object["steps"] = std::move(steps);
    object["placement"] = std::move(placement);
    std::string text = object.dump();
    if (text.size() >= max_schedule_bytes)
        throw InputError("the schedule could not be loaded again, as it is past the limit of {} MiB",
                         max_schedule_bytes >> 20);
    return text;
}

Plan from_json(std::string_view text) { return read_plan(text); }

Plan load_plan(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file)) throw InputError("cannot read {}", file.string());
    std::string text;
    for (std::array<char, 1 << 16> block; stream && text.size() <= max_schedule_bytes;) {
        text.append(block.data(), stream.read(block.data(), block.size()).gcount());
    }
    try {
        return read_plan(text);
    } catch (const std::invalid_argument& error) {
        throw InputError("{}: {}", file.string(), error.what());
    }
}

}  // namespace isoforge::strategy
