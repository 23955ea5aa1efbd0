#pragma once

#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "host/toolkit/json/record.hpp"
#include "host/toolkit/number/integer.hpp"
#include "tools/cli/support/json_stream.hpp"

namespace isoforge::cli {

// A key of a command's jobs, which is also one of its options.
struct JobKey {
    KeySpellings spellings;
    std::string help;
};

// One job, whose keys are found as JsonRecord does. Every number in it is held as text. The accessors throw
// InputError, naming the key; on a job that could not be read, they all throw why.
class Job {
public:
    explicit Job(const JsonText& text, std::span<const KeySpellings> spellings = {});
    // A job given as options.
    explicit Job(JsonObject options, std::span<const KeySpellings> spellings = {});
    Job(std::size_t line, std::exception_ptr fault) : line_(line), fault_(std::move(fault)) {}

    // Zero for a job given as options.
    [[nodiscard]] std::size_t line() const { return line_; }
    // What a command that holds many jobs counts, to bound its memory.
    [[nodiscard]] std::size_t text_length() const { return text_length_; }

    [[nodiscard]] bool has(const std::string& key) const { return find(key) != nullptr; }
    [[nodiscard]] const JsonValue& at(const std::string& key) const;
    [[nodiscard]] const std::string& text(const std::string& key) const;
    // The text in lower case, for a name such as that of an operation.
    [[nodiscard]] std::string word(const std::string& key) const;
    [[nodiscard]] Integer integer(const std::string& key) const;
    // The entries of a list. A single value needs no list around it.
    [[nodiscard]] std::span<const JsonValue> entries(const std::string& key) const;
    // All of them, as they were given. This reads none.
    [[nodiscard]] const JsonObject& members() const;

    // What the user should know beside the answer: these warnings, and then the keys that nothing has read.
    void warn(std::string text) const { warnings_.push_back(std::move(text)); }
    [[nodiscard]] std::vector<std::string> warnings(std::size_t most_keys) const;

private:
    [[nodiscard]] const JsonValue* find(const std::string& key) const;

    std::size_t line_ = 0;
    std::size_t text_length_ = 0;
    std::exception_ptr fault_;
    std::shared_ptr<const JsonValue> object_;
    JsonRecord record_;
    mutable std::vector<std::string> warnings_;
};

// A number or an expression, of either sign. `name` stands for the value in a message.
Integer read_integer(const JsonValue& value, const std::string& name);

}  // namespace isoforge::cli
