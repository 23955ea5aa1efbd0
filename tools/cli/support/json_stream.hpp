#pragma once

#include <cstdio>
#include <optional>
#include <string>

namespace isoforge::cli {

// The text of one JSON value, or why there is none.
struct JsonText {
    std::string text;  // with each number in quotes, so that no parser can round it
    std::size_t line = 0;
    std::string fault;
};

// Cuts a stream into JSON objects, whether they stand one a line, pretty-printed or in one array. It holds
// one object at a time, and a broken one never takes the next with it.
class JsonStream {
public:
    static constexpr std::size_t max_bytes = 16 << 20;  // of one object
    static constexpr int max_depth = 32;

    explicit JsonStream(std::FILE* file) : file_(file) {}

    // Nothing at the end of the stream. Throws if the stream cannot be read, is UTF-16, or runs on for
    // twice max_bytes with no end to a job.
    std::optional<JsonText> next();

private:
    int peek();
    int get();
    void skip_spaces();
    JsonText read_object();
    JsonText skip_line();

    static constexpr int nothing = EOF - 1;

    std::FILE* file_;
    int ahead_ = nothing;    // read, but not yet taken
    std::size_t taken_ = 0;  // since this job began
    std::size_t line_ = 1;
    std::size_t column_ = 0;
    bool in_margin_ = true;  // nothing but spaces so far on this line
    bool in_array_ = false;
};

}  // namespace isoforge::cli
