// Jobs as rows of bytes, and as the columns that a program takes.
#pragma once

#include "bench/bulk/loads.hpp"

namespace isoforge::bench {

// A prime, so that no tile or chunk repeats another.
inline constexpr std::size_t distinct_jobs = 61;

// For each job, its operands.
using JobRows = std::vector<std::vector<ByteRow>>;

ByteRow random_element_bytes(const Field& field, gmp_randclass& random);
ByteRow joined(const std::vector<ByteRow>& parts);
// One operand of so many jobs, which repeat the rows.
ByteRow column_of(const JobRows& rows, std::size_t operand, std::size_t jobs);

// `alone` gives the outputs of one row, joined.
BulkLoad program_load(std::string work, std::string detail, const Field& field, const Program& program,
                      const JobRows& rows, std::function<ByteRow(const std::vector<ByteRow>&)> alone);

}  // namespace isoforge::bench
