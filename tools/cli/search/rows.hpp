// Text tables as spreadsheets save them.
#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace isoforge::cli {

inline constexpr std::string_view separators = ",;\t|";

// Cuts a file into rows at LF, CRLF or CR, but not within a quoted cell.
class RowStream {
public:
    RowStream(std::FILE* file, std::size_t lines_before) : file_(file), next_line_(lines_before + 1) {}

    // Returns false at the end. Throws InputError for a row that is too long, not text, or never closed.
    bool next(std::string& row);

    // Where the last row started.
    std::size_t line() const { return line_; }

    // Whether a line break followed it. A file that was cut short has none.
    bool is_ended() const { return is_ended_; }

private:
    std::FILE* file_;
    std::size_t line_ = 0;
    std::size_t next_line_;
    bool is_ended_ = true;
};

using Cells = std::vector<std::string>;

// The cells between any of these separators, without quotes and outer blanks. Empty ones at the end are
// dropped.
Cells cells_of(std::string_view row, std::string_view between);

}  // namespace isoforge::cli
