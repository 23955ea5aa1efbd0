#include "host/toolkit/json/value.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge {
namespace {

using nlohmann::ordered_json;

class JsonBuilder final : public ordered_json::json_sax_t {
public:
    JsonBuilder(JsonValue& root, std::string_view text, std::string_view subject)
        : root_(root), text_(text), subject_(subject) {}

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(std::int64_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
    bool number_float(double /*rounded*/, const std::string& text) override { return add(text); }
    bool string(std::string& text) override { return add(text); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool start_array(std::size_t /*size*/) override { return open(JsonList()); }
    bool start_object(std::size_t /*size*/) override { return open(JsonObject()); }
    bool end_array() override { return close(); }
    bool end_object() override { return close(); }

    bool key(std::string& name) override {
        std::get<JsonObject>(*open_.back()).emplace_back(name, nullptr);
        return true;
    }

    // The library's own column is left out, since the text of a job is not quite the user's.
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const ordered_json::exception& error) override {
        if (position > text_.size() && !open_.empty())
            throw InputError("{} is not valid JSON: a bracket or a quote is not closed", subject_);
        const std::string_view message = error.what();
        const std::size_t cause = message.find(": ");
        const auto line = std::ranges::count(text_.substr(0, position - 1), '\n') + 1;
        throw InputError("{} is not valid JSON{}{:.200}", subject_,
                         line > 1 ? fmt::format(" on its line {}", line) : "",
                         cause != message.npos ? message.substr(cause) : ": a number is too large");
    }

private:
    JsonValue& next_place() {
        if (open_.empty()) return root_;
        auto* const list = std::get_if<JsonList>(open_.back());
        return list != nullptr ? list->emplace_back() : std::get<JsonObject>(*open_.back()).back().second;
    }

    bool add(JsonValue value) {
        next_place() = std::move(value);
        return true;
    }

    bool open(JsonValue empty) {
        if (open_.size() == max_json_depth)
            throw InputError("{} nests deeper than the limit of {} levels", subject_, max_json_depth);
        open_.push_back(&(next_place() = std::move(empty)));
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    JsonValue& root_;
    std::string_view text_;
    std::string_view subject_;
    std::vector<JsonValue*> open_;  // from the outermost
};

template <class Scalar>
ordered_json for_library(const Scalar& value) {
    return value;
}

ordered_json for_library(const JsonValue& value);

ordered_json for_library(const JsonList& list) {
    ordered_json result = ordered_json::array();
    for (const JsonValue& entry : list) result.push_back(for_library(entry));
    return result;
}

ordered_json for_library(const JsonObject& object) {
    ordered_json::object_t result;
    result.reserve(object.size());
    for (const auto& [key, value] : object) result.emplace_back(key, for_library(value));
    return result;
}

ordered_json for_library(const JsonValue& value) {
    return std::visit([](const auto& held) { return for_library(held); }, value);
}

}  // namespace

const char* JsonValue::type_name() const {
    constexpr const char* names[] = {"null",   "boolean", "number", "number",
                                     "number", "string",  "array",  "object"};
    return names[index()];
}

std::string JsonValue::dump() const {
    return for_library(*this).dump(-1, ' ', false, ordered_json::error_handler_t::replace);
}

JsonValue parse_json(std::string_view text, std::string_view subject) {
    JsonValue root;
    JsonBuilder builder(root, text, subject);
    ordered_json::sax_parse(text, &builder, ordered_json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
    return root;
}

}  // namespace isoforge
