#include "tools/cli/search/hit_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/expression.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/rows.hpp"
#include "tools/cli/support/input_file.hpp"
#include "tools/cli/support/job.hpp"

namespace isoforge::cli {
namespace {

constexpr std::size_t most_lines = 20'000'000;
constexpr off_t most_gibibytes = 4;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The large numbers in a list of factors, as hints: a search's primes may be too large for trial division.
std::vector<Integer> large_numbers_in(std::string_view text) {
    std::vector<Integer> numbers;
    const char* const end = text.data() + text.size();
    for (const char* next = text.data(); next < end && numbers.size() < search::Space::most_primes; ++next) {
        std::uint64_t number = 0;
        next = std::from_chars(next, end, number).ptr;
        if (number > trial_division_bound) numbers.emplace_back(number);
        if (next == end) break;
    }
    return numbers;
}

void add_odd_part(HitList& list, const Integer& m, std::string_view factors) {
    if (m < 1 || m % 2 == 0) throw InputError("m = {} is not odd and positive", excerpt(m.get_str()));
    if (bit_length(m) >= max_modulus_bits) {
        throw InputError("m has {} bits, and a modulus at most {}", bit_length(m), max_modulus_bits);
    }
    if (list.odd_parts.size() == most_lines) throw InputError("there are over {} values", most_lines);
    list.odd_parts.push_back(factor(m, large_numbers_in(factors)));
}

void add_cell(HitList& list, std::string_view cell, const std::string& factors = "") {
    if (cell.starts_with('\'')) cell.remove_prefix(1);  // a spreadsheet's mark for text
    const bool is_decimal = cell.find_first_not_of("0123456789.,+-eE") == cell.npos;
    if (is_decimal && cell.find_first_of("eE") != cell.npos) {
        throw InputError("{} has been rounded, as spreadsheets do; keep m as text, in hex or as its factors",
                         excerpt(cell));
    }
    if (is_decimal && cell.size() == 10 && cell[4] == '-' && cell[7] == '-')
        throw InputError("{} could be a date or a difference", excerpt(cell));
    add_odd_part(list, parse_natural(cell), factors.empty() ? cell : factors);
}

void set_word(HitList& list, const Integer& bits) {
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        throw InputError("word: {} is not 8, 16, 32 or 64", excerpt(bits.get_str()));
    if (list.word_bits && *list.word_bits != bits) list.mixed_words = true;
    list.word_bits = bits.get_ui();
}

InputError at_line(std::size_t line, const InputError& error) {
    return InputError("line {}: {}", line, error.what());
}

void read_object(HitList& list, const Job& object) {
    if (object.has("format")) {
        if (object.integer("format") <= hit_file_format) return;
        throw InputError("this is format {} of a hit file; it needs a newer isoforge", object.text("format"));
    }
    add_odd_part(list, object.integer("m"),
                 object.has("factors") ? object.at("factors").dump() : object.text("m"));
    if (object.has("word")) set_word(list, object.integer("word"));
}

// What `search`, `hunt` and `merge` print for people.
class ListingReader {
public:
    explicit ListingReader(HitList& list) : list_(list) {}

    // Returns whether the row belongs to such a listing.
    bool read(std::string_view row) {
        constexpr std::string_view title = "Hits, for ";
        constexpr std::string_view hunted = "m = ";
        const std::string_view first_word = row.substr(0, row.find(' '));
        if (row.starts_with("The first ") && row.find(" hits (--json") != row.npos)
            throw InputError(
                "this table leaves hits out; give the --json or --csv output, or the run directory");
        if (row.starts_with(title) && row.ends_with("-bit words")) {
            set_word(list_, parse_natural(row.substr(title.size(), row.find('-') - title.size())));
        } else if (row.starts_with("The best moduli, for ")) {
            table_ = moduli;
        } else if (row.starts_with(hunted) && row.size() > hunted.size() && is_digit(row[hunted.size()])) {
            add_cell(list_, row.substr(hunted.size()));
        } else if (row.starts_with("m  ") && row.ends_with("  zero words")) {
            table_ = hits;
        } else if (table_ != none && !row.empty()) {
            if (table_ == hits) add_cell(list_, first_word);
        } else {
            table_ = none;
            const auto remarks = {"No hits.", "No prime among them.", "reduction: word",
                                  "This result is partial"};
            if (std::ranges::none_of(remarks, [&](const char* remark) { return row.starts_with(remark); }))
                return false;
        }
        return was_seen = true;
    }

    bool was_seen = false;

private:
    HitList& list_;
    enum { none, hits, moduli } table_ = none;
};

// A table with a column m, whose header also gives the separator, or a bare list. Titles may stand above
// either.
class TableReader {
public:
    explicit TableReader(HitList& list) : list_(list), listing_(list) {}

    void read(std::string_view row, std::size_t line) {
        if (header_.empty() && listing_.read(row)) return;
        Cells cells = cells_of(row, separator_);
        // A note that says "M" does not make its row a header.
        const bool has_m = !header_.empty() && m_ < cells.size() && std::ranges::any_of(cells[m_], is_digit);
        if (cells.empty() || (!has_m && take_header(row))) return;
        if (cells[0].starts_with('#') && (header_.empty() || header_[0] != "#")) return;
        header_.empty() ? read_bare(std::move(cells), line) : read_record(std::move(cells));
    }

    // Whether it is settled that no header comes to explain a row above it.
    bool is_lost() const {
        return header_.empty() && (titles_ > most_titles || (doubt_ && !list_.odd_parts.empty()));
    }

    void finish() const {
        if (!header_.empty()) return;
        if (doubt_) throw InputError(*doubt_);
        // Our own output is never empty, but a search that has failed leaves just that.
        if (!is_lost() && (!list_.odd_parts.empty() || listing_.was_seen)) return;
        throw InputError(
            "found no value of m; give the output of a search, a table with a column named m, or "
            "one number a line");
    }

private:
    static constexpr std::size_t most_titles = 100;

    bool take_header(std::string_view row) {
        Cells widest;
        for (const char& separator : separators) {
            Cells cells = cells_of(row, {&separator, 1});
            if (column_of("m", cells) == cells.size() || cells.size() <= widest.size()) continue;
            widest = std::move(cells);
            separator_ = {&separator, 1};
        }
        if (widest.empty()) return false;
        if (header_.empty() && !list_.odd_parts.empty())
            throw InputError("there are numbers above this header; remove them, or move them below it");
        header_ = std::move(widest);
        m_ = column_of("m", header_);
        if (m_ + 1 + column_of("m", std::span(header_).subspan(m_ + 1)) < header_.size())
            throw InputError("two columns are named m; rename one");
        return true;
    }

    void read_record(Cells cells) {
        if (cells.size() > header_.size()) throw InputError("there are more cells than the header has");
        cells.resize(header_.size() + 1);  // a column that is missing reads as empty
        const std::string& word = cells[column_of("word", header_)];
        if (cells[m_].empty()) throw InputError("the column m is empty");
        add_cell(list_, cells[m_], cells[column_of("factors", header_)]);
        if (!word.empty())
            set_word(list_,
                     parse_natural(word.substr(0, word.ends_with(".0") ? word.size() - 2 : word.npos)));
    }

    void read_bare(Cells cells, std::size_t line) try {
        std::erase(cells, "");
        if (list_.odd_parts.empty() && is_title(cells[0])) {
            ++titles_;
        } else if (cells.size() == 1) {
            add_cell(list_, cells[0]);
        } else {
            throw InputError(
                "there are several values and no header; name the column m, or give one number a line");
        }
    } catch (const InputError& error) {
        if (!list_.odd_parts.empty()) throw;
        ++titles_;
        if (!doubt_) doubt_ = at_line(line, error);
    }

    static std::size_t column_of(const char* name, std::span<const std::string> cells) {
        const auto is_named = [name](const std::string& cell) { return strcasecmp(cell.c_str(), name) == 0; };
        return std::ranges::find_if(cells, is_named) - cells.begin();
    }

    // Words, but not hex that lacks its 0x.
    static bool is_title(const std::string& cell) {
        const auto first = static_cast<unsigned char>(cell[0]);
        return (std::isalpha(first) != 0 || first >= 0x80) && !cell.starts_with("primorial") &&
               cell.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos;
    }

    HitList& list_;
    ListingReader listing_;
    Cells header_;
    std::size_t m_ = 0;
    std::string_view separator_ = separators;
    std::size_t titles_ = 0;
    std::optional<InputError> doubt_;  // about a row that is a title only if a header follows
};

// Skips a byte-order mark and blanks, counting lines, and returns the next character without taking it.
int first_character(std::FILE* file, std::size_t& lines_skipped) {
    int c = std::getc(file);
    for (; c != EOF && lines_skipped < most_lines &&
           std::string_view(" \r\n\xef\xbb\xbf").find(static_cast<char>(c)) != std::string_view::npos;
         c = std::getc(file)) {
        lines_skipped += c == '\n' ? 1 : 0;
    }
    return std::ungetc(c, file);
}

void read_json(HitList& list, std::FILE* file, std::size_t lines_before) {
    JsonStream stream(file);
    while (const auto text = stream.next()) {
        try {
            read_object(list, Job(*text));
        } catch (const InputError& error) {
            throw at_line(lines_before + text->line, error);
        }
    }
}

void read_table(HitList& list, std::FILE* file, std::size_t lines_before) {
    RowStream rows(file, lines_before);
    TableReader table(list);
    try {
        for (std::string row; !table.is_lost() && rows.next(row);) {
            if (rows.line() > most_lines) throw InputError("there are over {} lines", most_lines);
            table.read(row, rows.line());
        }
    } catch (const InputError& error) {
        throw at_line(rows.line(), error);
    }
    table.finish();
}

}  // namespace

HitList read_hit_file(const std::string& path) {
    const InputFile file = open_input(path);
    if (struct stat status{};
        fstat(fileno(file.get()), &status) == 0 && status.st_size > most_gibibytes << 30)
        throw InputError("the file is over {} GiB; split it, or give the run directory", most_gibibytes);
    HitList list;
    std::size_t lines = 0;
    const int first = first_character(file.get(), lines);
    (first == '{' || first == '[' ? read_json : read_table)(list, file.get(), lines);
    return list;
}

}  // namespace isoforge::cli
