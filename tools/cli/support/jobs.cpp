#include "tools/cli/support/jobs.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <isoforge/error.hpp>

#include "host/toolkit/number/compound.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {
namespace {

// Keeps the memory flat on a stream of ever new keys.
constexpr std::size_t max_warnings = 100;

JsonValue read_option(const std::string& value, std::size_t depth = 0) {
    const auto entries = split_list(value);
    if (!entries) return value;
    if (depth == max_json_depth) throw InputError("the list nests deeper than {}", max_json_depth);
    JsonList list;
    for (const std::string& entry : *entries) list.push_back(read_option(entry, depth + 1));
    return list;
}

bool is_about_the_input(const std::exception& error) {
    if (const auto* own = dynamic_cast<const Error*>(&error))
        return own->status() != ISOFORGE_OUT_OF_MEMORY && own->status() != ISOFORGE_INTERNAL_ERROR;
    return dynamic_cast<const std::invalid_argument*>(&error) != nullptr;
}

// It takes nothing from the stream, which may be a loop's.
bool standard_input_holds_text() {
    int bytes = 0;
    return isatty(STDIN_FILENO) == 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

void tell_about(const Job& job, std::string_view text) {
    const std::string place = job.line() == 0 ? "" : fmt::format("line {}: ", job.line());
    fmt::print(stderr, "isoforge: {}{}\n", place, text);
}

}  // namespace

void JobRunner::declare(Options& options, const std::vector<JobKey>& keys) {
    options.text("file", "FILE", path_, "Jobs as JSON Lines; standard input if absent or -");
    for (const JobKey& key : keys) {
        const std::string name(spellings_.emplace_back(key.spellings).key);
        const auto read = [this, name](const std::string& value) {
            options_.emplace_back(name, read_option(value));
        };
        options.add("--" + name, "VALUE", "For a single job: " + key.help, read, Options::optional);
    }
}

std::optional<Job> JobRunner::next(const std::function<void()>& on_pause) {
    const bool is_first = !exit_on_signal_;
    if (is_first) exit_on_signal_.emplace();
    if (!options_.empty()) {
        if (!path_.empty()) throw InputError("give either a file of jobs or one job as options, not both");
        if (!is_first) return std::nullopt;
        Job job(options_, spellings_);
        if (standard_input_holds_text())
            tell_about(job, "the job is given as options, so the input is not read");
        return job;
    }
    if (is_first) {
        input_.emplace(open_input(path_), on_pause);
        stream_.emplace([this] { return input_->take(); });
    }
    try {
        const std::optional<JsonText> text = stream_->next();
        return text ? std::optional(Job(*text, spellings_)) : std::nullopt;
    } catch (const std::bad_alloc&) {
        return Job(stream_->line(), std::current_exception());
    }
}

void JobRunner::warn_once(const Job& job, const std::string& warning) {
    if (warnings_.size() == max_warnings || !warnings_.insert(warning).second) return;
    tell_about(job, warning);
    if (warnings_.size() == max_warnings) tell_about(job, "further warnings are not shown");
}

void JobRunner::answer(const Job& job, const Solver& solve) {
    std::string line;
    try {
        line = JsonValue(solve(job)).dump();
        for (const std::string& warning : job.warnings(max_warnings)) warn_once(job, warning);
    } catch (const std::exception& error) {
        const bool lacks_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
        const std::string cause = lacks_memory ? "out of memory" : error.what();
        status_ = status_ != failure && is_about_the_input(error) ? bad_input : failure;
        tell_about(job, cause);
        line = JsonValue(JsonObject{{"error", cause}}).dump();
    }
    // Flushed at once, for a program that waits for the answer before it sends another job.
    exit_on_signal_->hold_during([&] {
        std::fwrite(line.data(), 1, line.size(), stdout);
        std::fputc('\n', stdout);
        flush_results();
    });
}

int JobRunner::gather(const std::function<void(Job)>& take, const std::function<void()>& answer_waiting) {
    try {
        while (std::optional<Job> job = next(answer_waiting)) take(std::move(*job));
    } catch (const InputError&) {
        answer_waiting();
        throw;
    }
    answer_waiting();
    return status_;
}

int JobRunner::run(const Solver& solve) {
    while (const std::optional<Job> job = next()) answer(*job, solve);
    return status_;
}

}  // namespace isoforge::cli
