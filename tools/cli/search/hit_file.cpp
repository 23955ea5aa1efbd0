#include "tools/cli/search/hit_file.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/expression.hpp"
#include "host/toolkit/number/pasted.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/search/rows.hpp"
#include "tools/cli/support/input_file.hpp"
#include "tools/cli/support/job.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {
namespace {

constexpr std::size_t most_lines = 20'000'000;
constexpr off_t most_gibibytes = 4;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// The numbers above `floor` that stand in a text, whatever is between them.
std::vector<Integer> numbers_in(std::string_view text, std::uint64_t floor = 0) {
    std::vector<Integer> numbers;
    const char* const end = text.data() + text.size();
    for (const char* next = text.data(); next < end && numbers.size() < search::Space::most_primes; ++next) {
        std::uint64_t number = 0;
        next = std::from_chars(next, end, number).ptr;
        if (number > floor) numbers.emplace_back(number);
        if (next == end) break;
    }
    return numbers;
}

// Whether only a space stands between two numbers. In LaTeX, or within brackets, that is a product.
bool may_be_several(std::string_view cell) {
    if (contains(cell, "\\") || std::ranges::all_of(cell, is_word_character)) return false;
    const auto is_among = [](char c, std::string_view marks) { return marks.find(c) != marks.npos; };
    int depth = 0;
    bool follows_number = false;
    for (const std::string& word : cells_of(plain_expression(cell), " ")) {
        if (word.empty()) continue;
        const bool has_digit = std::ranges::any_of(word, is_digit);
        if (follows_number && has_digit && (is_word_character(word[0]) || is_among(word[0], "([{")))
            return true;
        for (const char c : word) depth += is_among(c, "([{") ? 1 : is_among(c, ")]}") ? -1 : 0;
        follows_number =
            depth == 0 && has_digit && (is_word_character(word.back()) || is_among(word.back(), ")]}#"));
    }
    return false;
}

void add_odd_part(HitList& list, const Integer& m, std::span<const Integer> hints) {
    if (m < 1 || m % 2 == 0) throw InputError("m = {} is not odd and positive", excerpt(m.get_str()));
    if (bit_length(m) >= max_modulus_bits)
        throw InputError("m has {} bits, and a modulus at most {}", bit_length(m), max_modulus_bits);
    if (list.odd_parts.size() == most_lines) throw InputError("there are over {} values", most_lines);
    list.odd_parts.push_back(factor(m, hints));
}

// Adds the m of p = 2^x * m - 1, as a ranking writes it, and returns p.
Integer add_prime(HitList& list, std::string_view cell) {
    const Expression typed(cell);
    Integer p = typed.evaluate();
    if (p < 3 || p % 2 == 0) throw InputError("p = {} is not an odd prime", excerpt(cell));
    if (bit_length(p) > max_modulus_bits)
        throw InputError("p has {} bits, and a modulus at most {}", bit_length(p), max_modulus_bits);
    Integer m = p + 1;
    remove_factor(m, 2);
    add_odd_part(list, m, typed.parts());
    return p;
}

// A search's primes may be too large for trial division, so `factors`, or else the cell, gives hints.
void add_value(HitList& list, std::string_view cell, std::string_view factors = {}) {
    if (cell.starts_with('\'')) cell.remove_prefix(1);  // a spreadsheet's mark for text
    const bool is_decimal = cell.find_first_not_of("0123456789.,+-eE") == cell.npos;
    if (is_decimal && (contains(cell, "E+") || contains(cell, "e+"))) {
        throw InputError("{} has been rounded, as spreadsheets do; keep m as text, in hex or as its factors",
                         excerpt(cell));
    }
    if (is_decimal && cell.size() == 10 && cell[4] == '-' && cell[7] == '-')
        throw InputError("{} could be a date or a difference", excerpt(cell));
    if (may_be_several(cell)) {
        throw InputError(
            "{} could be several values or their product; give one a line, or join factors with *",
            excerpt(cell));
    }
    const Expression typed(cell);
    add_odd_part(list, typed.evaluate(),
                 factors.empty() ? typed.parts() : numbers_in(factors, trial_division_bound));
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

// A table with a column m, whose header also gives the separator, a bare list, or one of our rankings.
// Titles may stand above each.
class TableReader {
public:
    TableReader(HitList& list, const RowStream& rows) : list_(list), rows_(rows) {}

    void read(std::string_view row) {
        if (header_.empty() && row.starts_with("{\""))
            throw InputError("JSON starts here; remove the lines above it");
        if (header_.empty() && is_frame(row)) return;
        if (header_.empty() && is_ranking_) return read_ranked(row);
        if (is_listing_) row = trimmed(row).substr(0, trimmed(row).find("  "));  // its first column
        Cells cells = cells_of(row, separator_);
        // A note that says "M" does not make its row a header.
        const bool has_m = !header_.empty() && m_ < cells.size() && std::ranges::any_of(cells[m_], is_digit);
        if (cells.empty() || (!has_m && take_header(row))) return;
        if (cells[0].starts_with('#') && (header_.empty() || header_[0] != "#")) return skip(row);
        header_.empty() ? read_bare(std::move(cells), row) : read_record(std::move(cells), row);
    }

    // Whether it is settled that no header comes to explain a row above it.
    bool is_lost() const {
        return header_.empty() && (titles_ > most_titles || (doubt_ && !list_.odd_parts.empty()));
    }

    void finish() const {
        if (skipped_ > most_named)
            list_.warnings.push_back(fmt::format("skipped {} more rows", skipped_ - most_named));
        if (word_sizes_.empty()) list_.mixed_words = true;
        if (has_ranked_rows_ && !word_sizes_.empty()) set_word(list_, word_sizes_.front());
        if (!header_.empty()) return;
        if (doubt_) throw InputError(*doubt_);
        // Our own output is never empty, but a search that has failed leaves just that.
        if (!is_lost() && (!list_.odd_parts.empty() || is_listing_)) return;
        throw InputError(
            "found no value of m; give the output of a search, a table with a column named m, or "
            "one number a line");
    }

private:
    static constexpr std::size_t most_titles = 100;
    static constexpr std::size_t most_named = 20;

    // What a search prints for people is a bare list, in a frame of titles, remarks and ranked primes.
    bool is_frame(std::string_view row) {
        if (is_listing_ && row.starts_with(' ')) return contains(trimmed(row), "  ");
        if (row.empty() || !is_letter(row.front())) return false;
        const std::string text = plain_text(row);
        if (text.starts_with("The first ") && contains(text, "--json"))
            throw InputError(
                "this table leaves hits out; give the --json or --csv output, or the run directory");
        const bool is_title = text.starts_with("Hits, for ") && text.ends_with("-bit words");
        if (is_title) set_word(list_, parse_integer(text.substr(10, text.find('-') - 10)));
        if (is_title || text == "No hits." || text == "No prime among them." ||
            text.ends_with("  zero words")) {
            is_ranking_ = false;
            return is_listing_ = true;
        }
        // Below a list of hits, a ranking only repeats some of them.
        constexpr std::string_view ranking_title = "The best moduli, for ";
        if (!is_listing_ && text.starts_with(ranking_title) && text.ends_with("-bit words")) {
            set_word(list_, parse_integer(text.substr(0, text.find('-')).substr(ranking_title.size())));
            return is_ranking_ = true;
        }
        if (text.starts_with("This result is partial")) list_.mark_partial(rows_.line(), text);
        const auto remarks = {
            "This result is partial", "The best moduli", "rank  ", "No prime", "reduction: ",
            "No cheaper one exists",  "For comparison, "};
        if (is_ranking_ && contains(text, ": values at which ")) return true;
        return (is_listing_ || is_ranking_) &&
               std::ranges::any_of(remarks, [&](auto remark) { return text.starts_with(remark); });
    }

    bool take_header(std::string_view row) {
        Cells widest;
        for (const char& separator : separators) {
            Cells cells = cells_of(row, {&separator, 1});
            if (column_of_values(cells) == cells.size() || cells.size() <= widest.size()) continue;
            widest = std::move(cells);
            separator_ = {&separator, 1};
        }
        if (widest.empty()) return false;
        if (header_.empty() && !list_.odd_parts.empty())
            throw InputError("there are numbers above this header; remove them, or move them below it");
        header_ = std::move(widest);
        is_listing_ = false;
        m_ = column_of_values(header_);
        is_ranking_ = m_ != column_of("m", header_);
        if (m_ + 1 + column_of("m", std::span(header_).subspan(m_ + 1)) < header_.size())
            throw InputError("two columns are named m; rename one");
        return true;
    }

    void read_record(Cells cells, std::string_view row) {
        if (cells.size() > header_.size()) throw InputError("there are more cells than the header has");
        // People leave out the last cells of a row, but then end its line. We write all, up to the word.
        const bool is_ours =
            column_of("zero_words", header_) < header_.size() && cells.size() <= column_of("word", header_);
        const bool may_be_cut =
            row.ends_with(separator_) ? is_ours && !rows_.is_ended() : is_ours || !rows_.is_ended();
        if (cells.size() < header_.size() && may_be_cut) {
            throw InputError(
                "the row has {} of the header's {} cells, so the file may have been cut short; complete or "
                "remove it",
                cells.size(), header_.size());
        }
        if (!rows_.is_ended()) check_open_end();
        cells.resize(header_.size() + 1);  // a column that is missing reads as empty
        const auto cell = [&](const char* name) -> const std::string& {
            return cells[column_of(name, header_)];
        };
        if (cells[m_].empty()) throw InputError("the column {} is empty", is_ranking_ ? "p" : "m");
        if (is_ranking_)
            return narrow_word_sizes(add_prime(list_, cells[m_]), cell("spare_bits"),
                                     cell("reduction_products"));
        add_value(list_, cells[m_], cell("factors"));
        if (!cell("word").empty()) set_word(list_, parse_integer(cell("word")));
        if (lower_case(cell("complete")) == "false") list_.mark_partial(rows_.line(), "complete: false");
    }

    // We end every line, also where only our first columns were kept. A word size that is cut short is
    // refused as such, so a row that ends in one is whole.
    void check_open_end() const {
        const bool is_ours = header_[0] == "m" && (header_.size() == 1 || header_[1] == "factors");
        if (is_ranking_ || (is_ours && header_.back() != "word"))
            throw InputError(
                "the row has no line end, so the file may have been cut short; end or remove it");
        if (m_ + 1 == header_.size()) warn_of_open_end();
    }

    void warn_of_open_end() const {
        list_.warnings.push_back(
            fmt::format("line {} has no line end, so its value may have been cut short", rows_.line()));
    }

    // A ranking's CSV does not name its word size, but its costs tell it.
    void narrow_word_sizes(const Integer& p, const std::string& spare_bits, const std::string& products) {
        has_ranked_rows_ = true;
        std::erase_if(word_sizes_, [&](unsigned word_bits) {
            const ReductionPlan plan = plan_reduction(limbs_of(p), word_bits);
            return parse_integer(products) != plan.word_products() ||
                   (!spare_bits.empty() && parse_integer(spare_bits) != plan.spare_bits);
        });
    }

    // A row of a ranking for people: the rank, p, and the rest.
    void read_ranked(std::string_view row) {
        Cells cells = cells_of(row, " ");
        std::erase(cells, "");
        if (cells.empty()) return;
        if (!rows_.is_ended()) throw InputError("the table ends within a row, so it may have been cut short");
        if (cells.size() < 3 || !std::ranges::all_of(cells[0], is_digit))
            throw InputError("{} is no row of the ranking above it", excerpt(row));
        add_prime(list_, cells[1]);
    }

    void read_bare(Cells cells, std::string_view row) try {
        std::erase(cells, "");
        // The commas of pow(3,5), of LaTeX or of a comment separate nothing.
        if (cells.size() > 1 && cells[0].find_first_of("([#\\") != std::string::npos)
            cells = {std::string(row)};
        if (is_listing_ && !rows_.is_ended())
            throw InputError("the table ends within a row, so it may have been cut short");
        if (list_.odd_parts.empty() && is_title(cells[0])) {
            ++titles_;
            skip(row);
        } else if (cells.size() == 1) {
            add_value(list_, cells[0]);
            if (!rows_.is_ended() && list_.odd_parts.size() > 1) warn_of_open_end();
        } else {
            throw InputError(
                "there are several values and no header; name the column m, or give one number a line");
        }
    } catch (const InputError& error) {
        if (!list_.odd_parts.empty()) throw;
        ++titles_;
        skip(row);
        if (!doubt_) doubt_ = at_line(rows_.line(), error);
    }

    void skip(std::string_view row) {
        if (++skipped_ <= most_named)
            list_.warnings.push_back(fmt::format("line {}: skipped {}", rows_.line(), excerpt(row)));
    }

    static std::size_t column_of(const char* name, std::span<const std::string> cells) {
        const auto is_named = [name](const std::string& cell) { return strcasecmp(cell.c_str(), name) == 0; };
        return std::ranges::find_if(cells, is_named) - cells.begin();
    }

    // The column m, or else the p of a ranking.
    static std::size_t column_of_values(const Cells& header) {
        const bool is_ranking = column_of("m", header) == header.size() &&
                                column_of("reduction_products", header) < header.size();
        return column_of(is_ranking ? "p" : "m", header);
    }

    // Words, or a setting such as "bits = 381". Not an expression, m1 = 3^5, or hex that lacks its 0x.
    static bool is_title(const std::string& cell) {
        const std::string text = plain_text(cell);
        if (text.empty()) return true;
        if (!is_letter(text[0]) && (text[0] & 0x80) == 0) return false;
        if (const std::size_t sign = text.find('='); sign != text.npos)
            return (text[0] | 0x20) != 'm' || text.find_first_not_of("0123456789_{} ", 1) != sign;
        try {
            return !Expression(text).variables().empty() &&
                   text.find_first_not_of("0123456789abcdefABCDEF") != text.npos;
        } catch (const InputError&) {
            return true;
        }
    }

    HitList& list_;
    const RowStream& rows_;
    Cells header_;
    std::size_t m_ = 0;
    std::string_view separator_ = separators;
    bool is_listing_ = false;
    bool is_ranking_ = false;
    bool has_ranked_rows_ = false;
    std::vector<unsigned> word_sizes_{32, 64, 16, 8};  // that fit those rows, the likeliest first
    std::size_t titles_ = 0;
    std::size_t skipped_ = 0;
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
    std::size_t listed = 0;  // by a search, which also counts them in its summary
    Integer counted = 0;
    std::set<std::vector<Integer>> shards;
    while (const auto text = stream.next()) try {
            const Job object(*text);
            if (object.has("format") && object.integer("format") > hit_file_format)
                throw InputError("this is format {} of a hit file; it needs a newer isoforge",
                                 object.text("format"));
            if (object.has("m") || !object.has("format")) {
                add_value(list, object.text("m"), object.has("factors") ? object.at("factors").dump() : "");
                if (object.has("word")) set_word(list, object.integer("word"));
                listed += object.has("zero_words") && !object.has("p") ? 1 : 0;
                continue;
            }
            if (object.has("hits")) counted += object.integer("hits");
            if (object.has("shard")) shards.insert(numbers_in(object.at("shard").dump()));
            if (object.has("complete") && object.at("complete").dump() == "false")
                list.mark_partial(lines_before + text->line, "\"complete\":false");
        } catch (const InputError& error) {
            throw at_line(lines_before + text->line, error);
        }
    if (listed != counted) {
        list.warnings.push_back(
            fmt::format("the file may be partial: it lists {} hits, and its summaries count {}", listed,
                        counted.get_str()));
    }
    if (!shards.empty() && shards.begin()->size() == 2 && shards.begin()->back() > shards.size()) {
        list.warnings.push_back(fmt::format("the file is partial: it holds {} of {} shards", shards.size(),
                                            shards.begin()->back().get_str()));
    }
}

void read_table(HitList& list, std::FILE* file, std::size_t lines_before) {
    RowStream rows(file, lines_before);
    TableReader table(list, rows);
    try {
        for (std::string row; !table.is_lost() && rows.next(row);) {
            if (rows.line() > most_lines) throw InputError("there are over {} lines", most_lines);
            table.read(row);
        }
    } catch (const InputError& error) {
        throw at_line(rows.line(), error);
    }
    table.finish();
}

}  // namespace

void HitList::mark_partial(std::size_t line, std::string_view mark) {
    if (!std::exchange(is_partial, true))
        warnings.push_back(fmt::format("the file is partial: line {} says {}", line, excerpt(mark)));
}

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
