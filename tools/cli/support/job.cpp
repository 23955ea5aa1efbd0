#include "tools/cli/support/job.hpp"

#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

Job::Job(const JsonText& text, std::span<const KeySpellings> spellings)
    : line_(text.line), text_length_(text.text.size()) {
    try {
        if (!text.fault.empty()) throw InputError("{}", text.fault);
        object_ = std::make_shared<const JsonValue>(parse_json(text.text, "the job"));
        record_ = JsonRecord(*object_->object(), spellings);
        record_.pass_over({"name", "id", "want", "why"});
    } catch (const InputError&) {
        fault_ = std::current_exception();
    }
}

Job::Job(JsonObject options, std::span<const KeySpellings> spellings)
    : object_(std::make_shared<const JsonValue>(std::move(options))),
      record_(*object_->object(), spellings) {}

const JsonValue* Job::find(const std::string& key) const {
    if (fault_) std::rethrow_exception(fault_);
    return record_.find(key);
}

const JsonValue& Job::at(const std::string& key) const {
    if (const JsonValue* value = find(key)) return *value;
    if (line_ == 0) throw InputError("the job has no --{}; a job given as options reads no input", key);
    throw InputError("the job has no \"{}\"", key);
}

const std::string& Job::text(const std::string& key) const {
    const JsonValue& value = at(key);
    if (value.text() == nullptr)
        throw InputError("{}: expected a string or a number, not a JSON {}", key, value.type_name());
    return *value.text();
}

std::string Job::word(const std::string& key) const {
    std::string word = lower_case(text(key));
    word.erase(word.find_last_not_of(" \t") + 1);
    return word.erase(0, word.find_first_not_of(" \t"));
}

Integer Job::integer(const std::string& key) const { return read_integer(at(key), key); }

std::span<const JsonValue> Job::entries(const std::string& key) const {
    const JsonValue& value = at(key);
    return value.list() != nullptr ? std::span(*value.list()) : std::span(&value, 1);
}

const JsonObject& Job::members() const {
    if (fault_) std::rethrow_exception(fault_);
    return *object_->object();
}

std::vector<std::string> Job::warnings(std::size_t most_keys) const {
    std::vector<std::string> all = warnings_;
    for (const std::string_view key : record_.unread()) {
        if (all.size() == warnings_.size() + most_keys) break;
        all.push_back(line_ == 0 ? fmt::format("--{} has no effect on this job", key)
                                 : fmt::format("the key {} is ignored", excerpt(key)));
    }
    return all;
}

Integer read_integer(const JsonValue& value, const std::string& name) {
    if (value.text() == nullptr)
        throw InputError("{}: expected a number, not a JSON {}", name, value.type_name());
    try {
        return parse_integer(*value.text());
    } catch (const InputError& error) {
        throw InputError("{}: {}", name, error.what());
    }
}

}  // namespace isoforge::cli
