#pragma once

#include <cstdio>
#include <functional>
#include <optional>
#include <string>

namespace isoforge::cli {

// The text of one JSON object, which may be broken, or why there is none.
struct JsonText {
    std::string text;  // with each number in quotes, so that 0x1f, 2^127-1 and any length are valid JSON
    std::size_t line = 0;
    std::string fault;
};

// Finds where the objects of a stream begin and end, whether they stand one a line, pretty-printed or in one
// array. A JSON parser cannot, since it stops at a broken object, and here one never takes the next with it.
class JsonStream {
public:
    static constexpr std::size_t max_bytes = 16 << 20;  // of one object

    explicit JsonStream(std::FILE* file);
    // `source` gives a byte or EOF.
    explicit JsonStream(std::function<int()> source) : source_(std::move(source)) {}

    // Nothing at the end of the stream. Throws InputError if the stream cannot be read, is UTF-16, or runs on
    // for twice max_bytes with no end to an object. After std::bad_alloc, the next call goes on behind it.
    std::optional<JsonText> next();

    [[nodiscard]] std::size_t line() const { return line_; }

private:
    int peek();
    char take();
    void skip_spaces();
    JsonText take_object();
    std::optional<JsonText> take_stray_text();

    std::function<int()> source_;
    std::optional<int> ahead_;
    std::size_t taken_ = 0;  // since this object began
    std::size_t line_ = 1;
    std::size_t column_ = 0;
    bool in_array_ = false;
};

}  // namespace isoforge::cli
