#include "tools/cli/search/hit_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iterator>

#include <sstream>

#include "host/field/reduction_plan.hpp"
#include "host/number/expression.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/input_file.hpp"
#include "tools/cli/support/jobs.hpp"

namespace isoforge::cli {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view blanks = " \t\r\n";

// The numbers in a list of factors, as hints: a search's primes may be too large for trial division.
std::vector<std::uint64_t> numbers_in(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c < '0' || c > '9'; }, ' ');
    std::istringstream numbers(text);
    return {std::istream_iterator<std::uint64_t>(numbers), {}};
}

void add_odd_part(HitList& list, const Integer& m, std::span<const std::uint64_t> hints = {}) {
    if (m < 1 || m % 2 == 0) throw InputError("m = {} is not odd and positive", excerpt(m.get_str()));
    if (bit_length(m) >= max_modulus_bits) {
        throw InputError("m has {} bits, and a modulus at most {}", bit_length(m), max_modulus_bits);
    }
    list.odd_parts.push_back(factor(m, hints));
}

void set_word(HitList& list, const Integer& bits) {
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        throw InputError("word: {} is not 8, 16, 32 or 64", excerpt(bits.get_str()));
    if (list.word_bits && *list.word_bits != bits) list.mixed_words = true;
    list.word_bits = bits.get_ui();
}

template <class Read>
void at_line(std::size_t line, Read read) {
    try {
        read();
    } catch (const InputError& error) {
        throw InputError("line {}: {}", line, error.what());
    }
}

void read_object(HitList& list, const Job& object) {
    if (object.has("format")) {
        if (object.integer("format") <= hit_file_format) return;
        throw InputError("this is format {} of a hit file; it needs a newer isoforge", object.text("format"));
    }
    add_odd_part(list, object.integer("m"),
                 numbers_in(object.has("factors") ? object.at("factors").dump() : ""));
    if (object.has("word")) set_word(list, object.integer("word"));
}

// The cells of a row, without their quotes and outer blanks. Empty ones at the end are dropped.
Cells cells_of(std::string_view row) {
    Cells cells(1);
    bool quoted = false;
    for (const char c : row) {
        if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && (c == ',' || c == ';' || c == '\t' || c == '|')) {
            cells.emplace_back();
        } else {
            cells.back() += c;
        }
    }
    for (std::string& cell : cells) {
        cell.erase(cell.find_last_not_of(blanks) + 1).erase(0, cell.find_first_not_of(blanks));
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

// A table with a column m, or a bare list. Lines before the first that do not start as a number are titles.
class TableReader {
public:
    explicit TableReader(HitList& list) : list_(list) {}

    void read(std::string_view row) {
        const Cells cells = cells_of(row);
        if (cells.empty() || cells[0].starts_with('#')) return;
        if (column_of("m", cells) < cells.size()) {
            header_ = cells;
        } else if (!header_.empty()) {
            read_record(cells);
        } else if (row.starts_with("m ") && row.ends_with("zero words")) {
            throw InputError("this table is for people, and may leave hits out; search with --json or --csv");
        } else {
            read_bare(cells);
        }
    }

    void finish() const {
        if (has_title_ && header_.empty() && list_.odd_parts.empty()) {
            throw InputError(
                "found no value of m; give the --json or --csv output of a search, or one number a line");
        }
    }

private:
    void read_record(Cells cells) {
        if (cells.size() > header_.size()) throw InputError("there are more cells than the header has");
        cells.resize(header_.size() + 1);  // a column that is missing reads as empty
        const std::string& m = cells[column_of("m", header_)];
        const std::string& word = cells[column_of("word", header_)];
        if (m.empty()) throw InputError("the column m is empty");
        add_odd_part(list_, parse_natural(m), numbers_in(cells[column_of("factors", header_)]));
        if (!word.empty()) set_word(list_, parse_natural(word));
    }

    void read_bare(Cells cells) {
        std::erase(cells, "");
        if (list_.odd_parts.empty() && is_title(cells[0])) {
            has_title_ = true;
        } else if (cells.size() == 1) {
            add_odd_part(list_, parse_natural(cells[0]));
        } else {
            throw InputError(
                "there are several values and no header; name the column m, or give one number a line");
        }
    }

    static std::size_t column_of(const char* name, const Cells& cells) {
        const auto is_named = [name](const std::string& cell) { return strcasecmp(cell.c_str(), name) == 0; };
        return std::ranges::find_if(cells, is_named) - cells.begin();
    }

    // Words, but not hex that lacks its 0x.
    static bool is_title(const std::string& cell) {
        return (std::isalpha(static_cast<unsigned char>(cell[0])) != 0 && !cell.starts_with("primorial") &&
                cell.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos);
    }

    HitList& list_;
    Cells header_;
    bool has_title_ = false;
};

// Skips a byte-order mark and blanks, counting lines, and returns the next character without taking it.
int first_character(std::FILE* file, std::size_t& lines_skipped) {
    int c = std::getc(file);
    for (; c != EOF &&
           std::string_view(" \r\n\xef\xbb\xbf").find(static_cast<char>(c)) != std::string_view::npos;
         c = std::getc(file)) {
        lines_skipped += c == '\n' ? 1 : 0;
    }
    return std::ungetc(c, file);
}

// Returns false at the end of the file.
bool read_row(std::FILE* file, std::string& row) {
    row.clear();
    int c = std::getc(file);
    if (c == EOF) return false;
    for (; c != EOF && c != '\n' && c != '\r'; c = std::getc(file)) {
        if (c == 0) throw InputError("this is not UTF-8 text; save the file as UTF-8");
        if (row.size() > Expression::max_length)
            throw InputError("it is longer than {} characters", Expression::max_length);
        row += static_cast<char>(c);
    }
    if (c != '\r') return true;
    if (const int next = std::getc(file); next != '\n') std::ungetc(next, file);
    return true;
}

}  // namespace

HitList read_hit_file(const std::string& path) {
    const InputFile opened = open_input(path);
    std::FILE* const file = opened.get();
    HitList list;
    std::size_t line = 0;
    if (const int first = first_character(file, line); first == '{' || first == '[') {
        JsonStream stream(file);
        while (const auto text = stream.next())
            at_line(line + text->line, [&] { read_object(list, Job(*text)); });
        return list;
    }
    TableReader table(list);
    std::string row;
    for (bool more = true; more;) {
        at_line(++line, [&] {
            more = read_row(file, row);
            table.read(row);
        });
    }
    if (std::ferror(file) != 0) throw InputError("cannot read {}: {}", excerpt(path), std::strerror(errno));
    table.finish();
    return list;
}

}  // namespace isoforge::cli
