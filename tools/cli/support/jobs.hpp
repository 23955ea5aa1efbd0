// The frame of the computing commands: jobs in, and one JSON line out for each, in order.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tools/cli/support/json_stream.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

using Json = nlohmann::ordered_json;

// One job. Every number in it is held as a string. The accessors throw InputError, naming the key; on a job
// that was not valid JSON, they all throw that.
class Job {
public:
    explicit Job(const JsonText& text);
    explicit Job(Json object) : object_(std::move(object)) {}

    // Zero for a job given as flags.
    [[nodiscard]] std::size_t line() const { return line_; }

    [[nodiscard]] bool has(const std::string& key) const;
    [[nodiscard]] const Json& at(const std::string& key) const;
    [[nodiscard]] std::string text(const std::string& key) const;
    // The text in lower case, for a name such as that of an operation.
    [[nodiscard]] std::string word(const std::string& key) const;
    [[nodiscard]] Integer integer(const std::string& key) const;

private:
    Json object_;
    std::size_t line_ = 0;
    std::string fault_;
};

// A number or an expression, of either sign. `name` stands for the value in a message.
Integer read_integer(const Json& value, const std::string& name);

class JobRunner {
public:
    struct Key {
        std::string name;
        std::string help;
    };

    // Adds the FILE argument, and an option --NAME for each key, which together give a single job. The value
    // of such an option is a list if it has commas, and may nest with brackets: 1,2 or [[1,2],[3,4]].
    void declare(Options& options, const std::vector<Key>& keys);

    // Answers every job, and returns the exit status.
    int run(const std::function<Json(const Job&)>& solve);

    // The steps of run(), for a command that reads several jobs before it answers them. answer() prints what
    // `solve` returns, or {"error":…} if that throws over the input. Any other exception ends the command.
    std::optional<Job> next();
    void answer(const Job& job, const std::function<Json(const Job&)>& solve);
    [[nodiscard]] int status() const;

    // Whether next() could return without waiting for whoever writes the jobs.
    [[nodiscard]] bool has_input_ready() const;

private:
    void open();

    std::string path_;
    Json flags_ = Json::object();
    std::shared_ptr<std::FILE> file_;
    std::optional<JsonStream> stream_;
    bool has_given_flags_ = false;
    bool has_failed_ = false;
};

}  // namespace isoforge::cli
