#include "tools/cli/support/json_stream.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <utility>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {
namespace {

bool is_one_of(int c, std::string_view set) {
    return c != EOF && std::ranges::find(set, static_cast<char>(c)) != set.end();
}

}  // namespace

JsonStream::JsonStream(std::FILE* file)
    : source_([file] {
          const int c = getc_unlocked(file);
          if (c == EOF && std::ferror(file) != 0)
              throw InputError("cannot read the jobs: {}", std::strerror(errno));
          return c;
      }) {}

int JsonStream::peek() {
    if (!ahead_) ahead_ = source_();
    return *ahead_;
}

char JsonStream::take() {
    if (++taken_ > 2 * max_bytes)
        throw InputError("line {}: the job is far over {} MiB, so the rest of the input is not read", line_,
                         max_bytes >> 20);
    const int c = peek();
    ahead_.reset();
    line_ += c == '\n' ? 1 : 0;
    column_ = is_one_of(c, "\r\n\xBF") ? 0 : column_ + 1;
    return static_cast<char>(c);
}

// A byte-order mark counts as space. Joined files have one before each part.
void JsonStream::skip_spaces() {
    while (is_one_of(peek(), " \t\r\n\xEF\xBB\xBF")) take();
}

std::optional<JsonText> JsonStream::next() {
    for (;;) {
        skip_spaces();
        taken_ = 0;
        const int c = peek();
        if (c == '{') return take_object();
        if (is_one_of(c, "\xFF\xFE")) throw InputError("the jobs look like UTF-16: save them as UTF-8");
        if (c == EOF) {
            if (!std::exchange(in_array_, false)) return std::nullopt;
            return JsonText{"", line_,
                            "the array of jobs is not closed, so the input may have been cut short"};
        }
        bool is_stray = c != ',' && c != (in_array_ ? ']' : '[');
        if (!is_stray && take() == '[') {
            skip_spaces();
            is_stray = !is_one_of(peek(), "{]/#");
        }
        if (!is_stray && c != ',') in_array_ = !in_array_;
        if (auto stray = is_stray ? take_stray_text() : std::nullopt) return stray;
    }
}

// Nothing for a comment, or a fence of Markdown. Within an array, the next object may be on the same line.
std::optional<JsonText> JsonStream::take_stray_text() {
    std::string start;
    const auto is_comment = [&] {
        return start.starts_with('#') || start.starts_with("//") || start.starts_with("```");
    };
    while (peek() != EOF && !is_one_of(peek(), in_array_ && !is_comment() ? "\r\n{]" : "\r\n")) {
        if (const char c = take(); start.size() < 100) start += c;
    }
    if (is_comment()) return std::nullopt;
    return JsonText{"", line_, fmt::format("a job is a JSON object, not {}", excerpt(start))};
}

JsonText JsonStream::take_object() {
    JsonText object{"", line_, ""};
    const std::size_t indent = column_;
    bool has_memory = true;
    const auto keep = [&](char c) {
        try {
            if (has_memory && taken_ <= max_bytes) object.text += c;
        } catch (const std::bad_alloc&) {
            has_memory = false;
        }
        return c;
    };
    for (long depth = 0; peek() != EOF;) {
        if (peek() == '-' || std::isdigit(peek()) != 0) {
            keep('"');
            while (std::isalnum(peek()) != 0 || is_one_of(peek(), "+-.^*")) keep(take());
            keep('"');
            continue;
        }
        const char c = keep(take());
        // A string ends with its line at the latest.
        for (bool escaped = false; c == '"' && peek() != EOF && !is_one_of(peek(), "\r\n");) {
            const char inner = keep(take());
            if (inner == '"' && !escaped) break;
            escaped = inner == '\\' && !escaped;
        }
        depth += is_one_of(c, "{[") ? 1 : is_one_of(c, "}]") ? -1 : 0;
        if (depth == 0) break;
        if (!is_one_of(c, "\r\n")) continue;
        // An object that is indented no further than this one is not inside it.
        while (is_one_of(peek(), " \t\r\n")) keep(take());
        skip_spaces();
        if (peek() == '{' && column_ <= indent) break;
    }
    if (!has_memory) throw std::bad_alloc();
    if (taken_ > max_bytes) object.fault = fmt::format("the job is over {} MiB", max_bytes >> 20);
    object.text.erase(object.text.find_last_not_of(" \t\r\n") + 1);
    return object;
}

}  // namespace isoforge::cli
