#include "tools/cli/support/json_stream.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {
namespace {

bool is_one_of(int c, std::string_view set) {
    return c != EOF && std::ranges::find(set, static_cast<char>(c)) != set.end();
}
bool is_space(int c) { return is_one_of(c, " \t\r\n"); }
bool continues_number(int c) { return std::isalnum(c) != 0 || is_one_of(c, "+-.^*"); }

}  // namespace

int JsonStream::peek() {
    if (ahead_ != nothing) return ahead_;
    ahead_ = getc_unlocked(file_);
    if (ahead_ == EOF && std::ferror(file_) != 0)
        throw InputError("cannot read the jobs: {}", std::generic_category().message(errno));
    return ahead_;
}

int JsonStream::get() {
    if (++taken_ > 2 * max_bytes)
        throw InputError("line {}: the job is far over {} MiB, so the rest of the input is not read", line_,
                         max_bytes >> 20);
    const int c = peek();
    ahead_ = nothing;
    const bool ends_line = c == '\n';
    line_ += ends_line ? 1 : 0;
    column_ = ends_line ? 0 : column_ + 1;
    in_margin_ = ends_line || (in_margin_ && is_space(c));
    return c;
}

// A byte-order mark counts as space. Joined files have one before each part.
void JsonStream::skip_spaces() {
    while (is_space(peek()) || is_one_of(peek(), "\xEF\xBB\xBF")) {
        if (!is_space(get())) column_ = 0;
    }
}

std::optional<JsonText> JsonStream::next() {
    for (;;) {
        skip_spaces();
        taken_ = 0;
        const int c = peek();
        if (c == '{') return read_object();
        if (is_one_of(c, "\xFF\xFE")) throw InputError("the jobs look like UTF-16: save them as UTF-8");
        if (c == EOF) {
            if (!std::exchange(in_array_, false)) return std::nullopt;
            return JsonText{"", line_,
                            "the array of jobs is not closed, so the input may have been cut short"};
        }
        if (c != ',' && c != (in_array_ ? ']' : '[')) return skip_line();
        get();
        if (c == '[') {
            skip_spaces();
            if (!is_one_of(peek(), "{]")) return skip_line();
        }
        if (c != ',') in_array_ = !in_array_;
    }
}

// Within an array, the next job may be on the same line.
JsonText JsonStream::skip_line() {
    const std::size_t line = line_;
    std::string start;
    while (peek() != EOF && !is_one_of(peek(), in_array_ ? "\r\n{]" : "\r\n")) {
        const auto c = static_cast<char>(get());
        if (start.size() < 100) start += c;
    }
    return {"", line, fmt::format("a job is a JSON object, not {}", excerpt(start))};
}

JsonText JsonStream::read_object() {
    JsonText object{.text = "", .line = line_, .fault = ""};
    const std::size_t indent = column_;
    const auto keep = [&](int c) {
        if (!object.fault.empty()) return;
        object.text += static_cast<char>(c);
        if (object.text.size() > max_bytes)
            object.fault = fmt::format("the job is over {} MiB", max_bytes >> 20);
    };

    keep(get());
    for (long depth = 1; depth > 0;) {
        const int c = peek();
        // An object that is indented no further than this one is not inside it.
        if (c == EOF || (c == '{' && in_margin_ && column_ <= indent)) {
            if (object.fault.empty())
                object.fault = "the job is not valid JSON: a bracket or a quote is not closed";
            break;
        }
        if (c == '-' || std::isdigit(c) != 0) {
            keep('"');
            while (continues_number(peek())) keep(get());
            keep('"');
            continue;
        }
        keep(get());
        // A string ends with its line at the latest.
        for (bool escaped = false; c == '"' && peek() != EOF && peek() != '\n';) {
            const int inner = get();
            keep(inner);
            if (inner == '"' && !escaped) break;
            escaped = inner == '\\' && !escaped;
        }
        depth += is_one_of(c, "{[") ? 1 : is_one_of(c, "}]") ? -1 : 0;
        if (depth > max_depth && object.fault.empty())
            object.fault = fmt::format("the job nests deeper than {}", max_depth);
    }
    return object;
}

}  // namespace isoforge::cli
