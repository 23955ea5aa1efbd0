#include "tools/cli/support/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/toolkit/json/value.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {
namespace {

std::string record_path;
std::string recorded_lines;

JsonValue to_json(const Cell& cell) {
    return std::visit(
        []<class Value>(const Value& value) -> JsonValue {
            if constexpr (std::is_same_v<Value, std::monostate>) {
                return nullptr;
            } else {
                return value;
            }
        },
        cell.value);
}

bool is_number(const Cell& cell) {
    return !std::holds_alternative<std::monostate>(cell.value) &&
           !std::holds_alternative<std::string>(cell.value);
}

std::string csv_field(const Cell& cell) {
    if (is_number(cell)) return to_json(cell).dump();
    if (std::holds_alternative<std::monostate>(cell.value)) return "";
    std::string field = cell.text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char c : cell.text) field.append(c == '"' ? 2 : 1, c);
    return field.find_first_of(",\"\r\n") == std::string::npos ? field : '"' + field + '"';
}

// In UTF-8 characters.
std::size_t width(const std::string& text) {
    return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

}  // namespace

Cell Cell::rounded(double number) {
    if (!std::isfinite(number)) return {};
    return std::abs(number) < 0x1p53 ? Cell(std::llround(number)) : Cell(number);
}

std::string csv_line(const std::vector<Cell>& row) {
    std::vector<std::string> fields(row.size());
    std::ranges::transform(row, fields.begin(), csv_field);
    return fmt::format("{}\n", fmt::join(fields, ","));
}

void Table::add(std::vector<Cell> row) {
    row.resize(columns_.size());
    rows_.push_back(std::move(row));
}

void Table::print(Format format) const {
    switch (format) {
        case Format::text: print_text(); break;
        case Format::json: fmt::print("{}", json_lines()); break;
        case Format::csv: print_csv(); break;
    }
    if (!record_path.empty()) write_output(record_path, recorded_lines += json_lines());
    flush_results();
}

void Table::record_in(const std::string& path) {
    check_writable(path);
    record_path = path;
}

void Table::print_text() const {
    std::vector<std::string> lines(rows_.size() + 1);
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        std::size_t widest = width(columns_[column].heading);
        bool numeric = false;
        for (const auto& row : rows_) {
            widest = std::max(widest, width(row[column].text));
            numeric |= is_number(row[column]);
        }
        for (std::size_t line = 0; line < lines.size(); ++line) {
            const std::string& text = line == 0 ? columns_[column].heading : rows_[line - 1][column].text;
            lines[line] +=
                numeric ? fmt::format("{:>{}}  ", text, widest) : fmt::format("{:<{}}  ", text, widest);
        }
    }
    if (!title_.empty()) fmt::print("{}\n", title_);
    for (const std::string& line : lines) fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    if (!title_.empty()) fmt::print("\n");
}

std::string Table::json_lines() const {
    std::string lines;
    for (const auto& row : rows_) {
        JsonObject object;
        if (!title_.empty()) object.emplace_back("table", title_);
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            object.emplace_back(columns_[column].key, to_json(row[column]));
        }
        lines += JsonValue(object).dump() + '\n';
    }
    return lines;
}

void Table::print_csv() const {
    std::vector<Cell> keys(columns_.size());
    std::ranges::transform(columns_, keys.begin(), &Column::key);
    fmt::print("{}", csv_line(keys));
    for (const auto& row : rows_) fmt::print("{}", csv_line(row));
}

}  // namespace isoforge::cli
