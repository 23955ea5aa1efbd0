#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/toolkit/number/factors.hpp"

namespace isoforge::cli {

struct HitList {
    std::vector<Factors> odd_parts;
    std::optional<unsigned> word_bits;  // if the file says
    bool mixed_words = false;
    bool is_partial = false;
    std::vector<std::string> warnings;  // of rows that were skipped, and of hits that are missing

    void mark_partial(std::size_t line, std::string_view mark);
};

// Reads values of m from a file, or from standard input if the path is empty or "-": our own output, a table
// with a column m, or one number a line. Throws InputError, naming the line.
HitList read_hit_file(const std::string& path);

}  // namespace isoforge::cli
