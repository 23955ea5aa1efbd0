#pragma once

#include <fmt/core.h>

#include <concepts>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace isoforge::cli {

enum class Format { text, json, csv };

// A value for programs, and its text for people.
struct Cell {
    std::variant<std::monostate, std::string, std::int64_t, std::uint64_t, double> value;
    std::string text = "-";

    Cell() = default;
    Cell(std::string words) : value(words), text(std::move(words)) {}
    Cell(const char* words) : Cell(std::string(words)) {}
    template <std::integral Number>
    Cell(Number number)
        : value(std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>{number}),
          text(std::to_string(number)) {}
    Cell(double number, const char* format = "{:.3g}")
        : value(number), text(fmt::format(fmt::runtime(format), number)) {}

    // The nearest integer, or three digits of one that is too large to be exact. Empty if it is not finite.
    static Cell rounded(double number);
};

// Results on standard output: aligned for people, or as CSV, or as one JSON object a row.
class Table {
public:
    struct Column {
        std::string key;  // in JSON and CSV
        std::string heading;
    };

    // The title stands above the text, and under "table" in each JSON object. It may be empty.
    Table(std::string title, std::vector<Column> columns)
        : title_(std::move(title)), columns_(std::move(columns)) {}

    // Missing cells at the end are empty.
    void add(std::vector<Cell> row);
    void print(Format format) const;

    // From now on every table that is printed also goes to this file, as JSON Lines.
    static void record_in(const std::string& path);

private:
    void print_text() const;
    [[nodiscard]] std::string json_lines() const;
    void print_csv() const;

    std::string title_;
    std::vector<Column> columns_;
    std::vector<std::vector<Cell>> rows_;
};

// One line of CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_line(const std::vector<Cell>& row);

}  // namespace isoforge::cli
