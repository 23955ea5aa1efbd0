#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>
#include <limits>
#include <map>
#include <set>

#include "host/toolkit/json/record.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"

namespace isoforge::strategy {
namespace {

constexpr int format_version = 1;

// A sum of decimal costs, without the noise in its last bits.
double rounded(double value) { return std::stod(fmt::format("{:.12g}", value)); }

// The members are stored in the order of their keys.
using SortedMembers = std::map<std::string, JsonValue>;

void write_problem(SortedMembers& object, const Problem& problem) {
    object["leaves"] = problem.leaves();
    object["cores"] = problem.cores;
    if (problem.uniform()) {
        object["mul"] = problem.chain.front().mul;
        object["iso"] = problem.chain.front().iso;
    }
    if (!problem.uniform() || problem.chain.front().degree != 0) {
        JsonList runs;
        for (const auto& [link, count] : runs_of(problem.chain)) {
            runs.emplace_back(JsonObject{{"count", count},
                                         {"degree", std::int64_t{link.degree}},
                                         {"iso", link.iso},
                                         {"mul", link.mul}});
        }
        object["chain"] = std::move(runs);
    }
    if (problem.pushed > 0) object["pushed"] = problem.pushed;
    if (problem.sync > 0) object["sync"] = problem.sync;
    if (problem.ladder > 0) object["ladder"] = problem.ladder;
    if (problem.width() > 1) object["lanes"] = JsonList(problem.lanes.begin(), problem.lanes.end());
}

// What the options, the C interface and the other stored formats call the same things.
std::span<const KeySpellings> schedule_spellings() {
    static const KeySpellings spellings[] = {
        {"version", {}, {"format"}},          {"cores", {"threads"}},       {"pushed", {"push"}, {"points"}},
        {"chain", {}, {"degrees"}},           {"degree", {"prime"}},        {"count", {"exponent"}},
        {"steps", {"schedule"}, {"entries"}}, {"placement", {"placements"}}};
    return spellings;
}

JsonRecord record_of(const JsonValue& value, std::string_view what) {
    if (value.object() == nullptr) throw InputError("{} must be a JSON object", what);
    return JsonRecord(*value.object(), schedule_spellings());
}

const JsonValue& member(const JsonRecord& object, std::string_view key) {
    const JsonValue* const value = object.find(key);
    if (value == nullptr) throw InputError("\"{}\" is missing", key);
    return *value;
}

// Not a number, for a value that is none.
double number_in(const JsonValue& value) {
    double number = NAN;
    if (value.text() == nullptr) return number;
    const char* const end = value.text()->data() + value.text()->size();
    return std::from_chars(value.text()->data(), end, number).ptr == end ? number : NAN;
}

template <class Whole = int>
Whole whole(const JsonValue& value, std::string_view what) {
    constexpr Whole most = std::numeric_limits<Whole>::max();
    const double number = number_in(value);
    if (!(number >= 0 && number <= most) || number != std::floor(number)) {
        throw InputError("{} must be a whole number from 0 to {}", what, most);
    }
    return static_cast<Whole>(number);
}

double real(const JsonValue& value, std::string_view what) {
    const double number = number_in(value);
    if (!std::isfinite(number)) throw InputError("{} must be a number", what);
    return number;
}

const JsonList& list(const JsonValue& value, std::string_view what) {
    if (value.list() == nullptr) throw InputError("{} must be a list", what);
    return *value.list();
}

LinkCost read_link(const JsonRecord& object) {
    const JsonValue* const degree = object.find("degree");
    return {real(member(object, "mul"), "\"mul\""), real(member(object, "iso"), "\"iso\""),
            degree != nullptr ? whole<std::uint32_t>(*degree, "\"degree\"") : 0};
}

// A chain of one degree is stored with "mul" and "iso" beside it, which have no effect if they differ from
// it.
std::vector<LinkCost> read_chain(const JsonValue& runs, const JsonRecord& object,
                                 std::set<std::string>& ignored) {
    std::vector<LinkCost> chain;
    for (const JsonValue& value : list(runs, "\"chain\"")) {
        const JsonRecord run = record_of(value, "a run of \"chain\"");
        append(chain, {read_link(run), whole(member(run, "count"), "\"count\"")});
        for (const std::string_view key : run.unread()) ignored.insert(fmt::format("chain.{}", key));
    }
    for (const auto& [key, cost] : {std::pair{"mul", &LinkCost::mul}, std::pair{"iso", &LinkCost::iso}}) {
        const JsonValue* const stated = object.find(key);
        if (stated != nullptr && std::ranges::count(chain, number_in(*stated), cost) != std::ssize(chain))
            ignored.insert(key);
    }
    return chain;
}

Problem read_problem(const JsonRecord& object, std::set<std::string>& ignored) {
    Problem problem;
    const int leaves = whole(member(object, "leaves"), "\"leaves\"");
    if (const JsonValue* runs = object.find("chain")) {
        problem.chain = read_chain(*runs, object, ignored);
    } else {
        append(problem.chain, {read_link(object), leaves});
    }
    if (problem.leaves() != leaves) {
        throw InputError("\"chain\" has {} isogenies, but \"leaves\" is {}", problem.leaves(), leaves);
    }
    problem.cores = whole(member(object, "cores"), "\"cores\"");
    if (const JsonValue* pushed = object.find("pushed")) problem.pushed = whole(*pushed, "\"pushed\"");
    if (const JsonValue* sync = object.find("sync")) problem.sync = real(*sync, "\"sync\"");
    if (const JsonValue* ladder = object.find("ladder")) problem.ladder = real(*ladder, "\"ladder\"");
    if (const JsonValue* lanes = object.find("lanes")) {
        problem.lanes.clear();
        for (const JsonValue& lane : list(*lanes, "\"lanes\""))
            problem.lanes.push_back(real(lane, "a lane's cost"));
    }
    return problem;
}

Operation read_operation(const JsonValue& value, int core) {
    if (const JsonList* parts = value.list();
        parts != nullptr && parts->size() == 3 && parts->front().text() != nullptr) {
        const std::string word = plain_spelling(*parts->front().text());
        for (const Kind kind : {Kind::mul, Kind::iso, Kind::push}) {
            if (word == name(kind))
                return {kind, whole((*parts)[1], "a column"), whole((*parts)[2], "a row"), core};
        }
    }
    throw InputError("an operation must be [\"mul\", \"iso\" or \"push\", column, row]");
}

// Without a placement, each operation has a core of its own.
TimeStep read_step(const JsonList& operations, const JsonList* placement) {
    if (placement != nullptr && placement->size() != operations.size()) {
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

Schedule read_schedule(const JsonRecord& object) {
    Schedule schedule;
    if (const JsonValue* row = object.find("ladder_row")) schedule.ladder_row = whole(*row, "\"ladder_row\"");
    const JsonList& steps = list(member(object, "steps"), "\"steps\"");
    const JsonValue* const placed = object.find("placement");
    const JsonList* const placement = placed != nullptr ? &list(*placed, "\"placement\"") : nullptr;
    if (placement != nullptr && placement->size() != steps.size()) {
        throw InputError("\"placement\" has {} entries for {} steps", placement->size(), steps.size());
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        try {
            schedule.steps.push_back(read_step(
                list(steps[i], "a step"), placement ? &list((*placement)[i], "its placement") : nullptr));
        } catch (const InputError& error) {
            throw InputError("step {}: {}", i + 1, error.what());
        }
    }
    return schedule;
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
    SortedMembers object{{"version", format_version}};
    write_problem(object, plan.problem);
    object["cost"] = rounded(plan.cost);
    for (const auto& [key, value] : remarks) {
        const double* number = std::get_if<double>(&value);
        object[key] = number ? JsonValue(rounded(*number)) : JsonValue(std::get<std::string>(value));
    }
    if (plan.schedule.ladder_row > 0) object["ladder_row"] = plan.schedule.ladder_row;
    JsonList steps;
    JsonList placement;
    for (const TimeStep& step : plan.schedule.steps) {
        JsonList operations;
        JsonList cores;
        for (const Operation& operation : step) {
            operations.emplace_back(
                JsonList{std::string(name(operation.kind)), operation.column, operation.row});
            cores.emplace_back(operation.core);
        }
        steps.emplace_back(std::move(operations));
        placement.emplace_back(std::move(cores));
    }
    object["steps"] = std::move(steps);
    object["placement"] = std::move(placement);
    std::string text =
        JsonValue(JsonObject(std::move_iterator(object.begin()), std::move_iterator(object.end()))).dump();
    if (text.size() >= max_schedule_bytes)
        throw InputError("the schedule could not be loaded again, as it is past the limit of {} MiB",
                         max_schedule_bytes >> 20);
    return text;
}

Plan from_json(std::string_view text, std::string& warning) {
    if (text.size() > max_schedule_bytes)
        throw InputError("the schedule is past the limit of {} MiB", max_schedule_bytes >> 20);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw InputError("the schedule looks like UTF-16: save it as UTF-8");
    const JsonValue parsed = parse_json(text, "the schedule");
    const JsonRecord object = record_of(parsed, "a schedule");
    if (const JsonValue* version = object.find("version");
        version != nullptr && whole(*version, "\"version\"") != format_version) {
        throw InputError("the schedule has format version {}, and this program reads {}", *version->text(),
                         format_version);
    }
    std::set<std::string> ignored;
    Plan plan{read_problem(object, ignored), read_schedule(object)};
    validate(plan.problem, plan.schedule);
    plan.cost = cost(plan.problem, plan.schedule);
    if (const JsonValue* stated = object.find("cost");
        stated != nullptr && std::abs(real(*stated, "\"cost\"") - plan.cost) > 1e-9 * plan.cost) {
        throw InputError("the stated cost is {:.60}, but the steps cost {}", *stated->text(),
                         rounded(plan.cost));
    }
    object.pass_over(
        {"name", "id", "method", "measured", "single_core", "lower_bound", "lower_bound_by", "gap"});
    for (const std::string_view key : object.unread()) ignored.emplace(key);
    warning = warning_about_keys(ignored);
    return plan;
}

Plan load_plan(const std::filesystem::path& file, std::string& warning) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream || std::filesystem::is_directory(file)) throw InputError("cannot read {}", file.string());
    std::string text;
    for (std::array<char, 1 << 16> block; stream && text.size() <= max_schedule_bytes;) {
        text.append(block.data(), stream.read(block.data(), block.size()).gcount());
    }
    try {
        return from_json(text, warning);
    } catch (const std::invalid_argument& error) {
        throw InputError("{}: {}", file.string(), error.what());
    }
}

}  // namespace isoforge::strategy
