#include "tools/cli/support/jobs.hpp"

#include <poll.h>

#include <cerrno>
#include <isoforge/error.hpp>
#include <set>
#include <system_error>

#include "tools/cli/support/command.hpp"
#include "tools/cli/support/input_file.hpp"

namespace isoforge::cli {
namespace {

// An ordered object finds a key by walking them all.
constexpr std::size_t max_keys = 1000;

Json parse_object(const std::string& text) {
    std::set<std::string> own_keys;
    std::size_t keys = 0;
    const auto check_key = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (event != Json::parse_event_t::key) return true;
        if (++keys > max_keys) throw InputError("the job has more than {} keys", max_keys);
        const auto& key = parsed.get_ref<const std::string&>();
        if (depth == 1 && !own_keys.insert(key).second)
            throw InputError("the job gives {} twice", excerpt(key));
        return true;
    };
    try {
        return Json::parse(text, check_key);
    } catch (const Json::parse_error& error) {
        // The parser's own position would count the quotes that went around the numbers.
        const std::string_view message = error.what();
        throw InputError("the job is not valid JSON{:.200}", message.substr(message.find(": ")));
    }
}

// Puts quotes around the entries of a list, which may be expressions.
Json parse_flag(const std::string& value) {
    if (value.find_first_of(",[") == std::string::npos) return value;
    std::string text;
    int depth = 0;
    for (std::size_t at = 0; at < value.size();) {
        const std::size_t end = std::min(value.find_first_of(",[]\"", at), value.size());
        const std::string entry = value.substr(at, end - at);
        if (entry.find_first_not_of(' ') != std::string::npos) text += '"' + entry + '"';
        depth += value[end] == '[' ? 1 : value[end] == ']' ? -1 : 0;
        if (depth > JsonStream::max_depth)
            throw InputError("the list nests deeper than {}", JsonStream::max_depth);
        if (end < value.size() && value[end] != '"') text += value[end];
        at = end + 1;
    }

    Json list = Json::parse(text.starts_with('[') ? text : '[' + text + ']', nullptr, false);
    if (list.is_discarded())
        throw InputError("{} is not a list such as 1,2 or [[1,2],[3,4]]", excerpt(value));
    return list;
}

bool is_about_the_input(const Error& error) {
    return error.status() != ISOFORGE_OUT_OF_MEMORY && error.status() != ISOFORGE_INTERNAL_ERROR;
}

}  // namespace

Job::Job(const JsonText& text) : line_(text.line), fault_(text.fault) {
    try {
        if (fault_.empty()) object_ = parse_object(text.text);
    } catch (const InputError& error) {
        fault_ = error.what();
    }
}

bool Job::has(const std::string& key) const {
    if (!fault_.empty()) throw InputError("{}", fault_);
    const auto found = object_.find(key);
    return found != object_.end() && !found->is_null();
}

const Json& Job::at(const std::string& key) const {
    if (!has(key)) throw InputError("the job has no \"{}\"", key);
    return object_.at(key);
}

std::string Job::text(const std::string& key) const {
    const Json& value = at(key);
    if (!value.is_string())
        throw InputError("{}: expected a string or a number, not a JSON {}", key, value.type_name());
    return value.get<std::string>();
}

std::string Job::word(const std::string& key) const { return lower_case(text(key)); }

Integer Job::integer(const std::string& key) const { return read_integer(at(key), key); }

Integer read_integer(const Json& value, const std::string& name) {
    if (!value.is_string()) throw InputError("{}: expected a number, not a JSON {}", name, value.type_name());
    try {
        return parse_integer(value.get_ref<const std::string&>());
    } catch (const InputError& error) {
        throw InputError("{}: {}", name, error.what());
    }
}

void JobRunner::declare(Options& options, const std::vector<Key>& keys) {
    options.text("file", "FILE", path_, "Jobs as JSON Lines; standard input if absent or -");
    for (const Key& key : keys) {
        const auto read = [this, name = key.name](const std::string& value) {
            flags_[name] = parse_flag(value);
        };
        options.add("--" + key.name, "VALUE", "For a single job: " + key.help, read, Options::optional);
    }
}

void JobRunner::open() {
    file_ = open_input(path_);
    stream_.emplace(file_.get());
}

std::optional<Job> JobRunner::next() {
    if (!flags_.empty()) {
        if (!path_.empty()) throw InputError("give either a file of jobs or one job as options, not both");
        return std::exchange(has_given_flags_, true) ? std::nullopt : std::optional(Job(flags_));
    }
    if (!stream_) open();
    const std::optional<JsonText> text = stream_->next();
    return text ? std::optional(Job(*text)) : std::nullopt;
}

void JobRunner::answer(const Job& job, const std::function<Json(const Job&)>& solve) {
    const auto refuse = [&](const std::exception& error) {
        has_failed_ = true;
        fmt::print(stderr, "isoforge: {}{}\n", job.line() == 0 ? "" : fmt::format("line {}: ", job.line()),
                   error.what());
        return Json{{"error", error.what()}};
    };
    Json reply;
    try {
        reply = solve(job);
    } catch (const std::invalid_argument& error) {
        reply = refuse(error);
    } catch (const Error& error) {
        if (!is_about_the_input(error)) throw;
        reply = refuse(error);
    }
    // Flushed at once, for a program that waits for the answer before it sends another job.
    fmt::print("{}\n", reply.dump(-1, ' ', false, Json::error_handler_t::replace));
    if (std::fflush(stdout) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write the answers");
}

int JobRunner::status() const { return has_failed_ ? bad_input : done; }

bool JobRunner::has_input_ready() const {
    pollfd input{fileno(file_ ? file_.get() : stdin), POLLIN, 0};
    return poll(&input, 1, 0) != 0;
}

int JobRunner::run(const std::function<Json(const Job&)>& solve) {
    while (const std::optional<Job> job = next()) answer(*job, solve);
    return status();
}

}  // namespace isoforge::cli
