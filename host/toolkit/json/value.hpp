// JSON as plain data. It keeps nlohmann's header, which is slow to compile, in one file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace isoforge {

class JsonValue;
using JsonList = std::vector<JsonValue>;
using JsonMember = std::pair<std::string, JsonValue>;
using JsonObject = std::vector<JsonMember>;  // in order, and with any key that is repeated

class JsonValue : public std::variant<std::nullptr_t, bool, std::int64_t, std::uint64_t, double, std::string,
                                      JsonList, JsonObject> {
public:
    using variant::variant;

    // Each is null for a value of another kind.
    [[nodiscard]] const std::string* text() const { return std::get_if<std::string>(this); }
    [[nodiscard]] const JsonList* list() const { return std::get_if<JsonList>(this); }
    [[nodiscard]] const JsonObject* object() const { return std::get_if<JsonObject>(this); }

    [[nodiscard]] bool is_null() const { return std::holds_alternative<std::nullptr_t>(*this); }
    [[nodiscard]] const char* type_name() const;

    // One line, without its end. Bytes that are not UTF-8 are replaced.
    [[nodiscard]] std::string dump() const;
};

inline constexpr std::size_t max_json_depth = 32;

// Takes linear time, and skips comments. A number is held as its text, so none is rounded. Throws InputError,
// whose message begins with `subject`, such as "the job".
JsonValue parse_json(std::string_view text, std::string_view subject);

}  // namespace isoforge
