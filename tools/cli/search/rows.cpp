#include "tools/cli/search/rows.hpp"

#include <cerrno>
#include <cstring>

#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cli {
namespace {

// A quote opens a cell only at its start. Elsewhere it is text, as in 5" disk.
class Quoting {
public:
    explicit Quoting(std::string_view between) : between_(between) {}

    enum Role { text, quote, separator };

    Role take(char c) {
        if (c == '"' && state_ != plain) {
            const bool is_doubled = state_ == closed;
            state_ = state_ == open ? closed : open;
            return is_doubled ? text : quote;
        }
        if (state_ == open) return text;
        const bool separates = between_.find(c) != std::string_view::npos;
        state_ = separates || (state_ == start && c == ' ') ? start : plain;
        return separates ? separator : text;
    }

    bool is_open() const { return state_ == open; }

private:
    std::string_view between_;
    enum { start, plain, open, closed } state_ = start;
};

}  // namespace

bool RowStream::next(std::string& row) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";  // joined files have one before each part
    row.clear();
    line_ = next_line_;
    Quoting quoting(separators);
    for (int c = getc_unlocked(file_); c != EOF; c = getc_unlocked(file_)) {
        if (c == '\r') {
            if (c = getc_unlocked(file_); c != '\n') std::ungetc(c, file_);
            c = '\n';
        }
        if (c == '\n') ++next_line_;
        if (c == '\n' && !quoting.is_open()) return true;
        if (c == 0) throw InputError("this is not UTF-8 text; save the file as UTF-8");
        if (row.size() > Expression::max_length)
            throw InputError("the row is longer than {} characters", Expression::max_length);
        row += static_cast<char>(c);
        quoting.take(row.back());
        if (row == byte_order_mark) {
            row.clear();
            quoting = Quoting(separators);
        }
    }
    if (std::ferror(file_) != 0) throw InputError("cannot read it: {}", std::strerror(errno));
    if (quoting.is_open()) throw InputError("a quote is not closed, so the file may have been cut short");
    is_ended_ = false;
    return !row.empty();
}

Cells cells_of(std::string_view row, std::string_view between) {
    Cells cells(1);
    Quoting quoting(between);
    for (const char c : row) {
        const Quoting::Role role = quoting.take(c);
        if (role == Quoting::separator) cells.emplace_back();
        if (role == Quoting::text) cells.back() += c;
    }
    constexpr std::string_view blanks = " \t\n";
    for (std::string& cell : cells)
        cell.erase(cell.find_last_not_of(blanks) + 1).erase(0, cell.find_first_not_of(blanks));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

}  // namespace isoforge::cli
