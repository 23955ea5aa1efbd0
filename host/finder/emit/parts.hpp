// The parts that fill templates/header.in, whose arithmetic is common to all targets.
#pragma once

#include <map>
#include <string>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge::emit {

// The text for each @name@ of a template. It may hold further names. Between @name{@ and @}@ stands what
// holds for a target without that part, and @@ is the sign itself.
using Parts = std::map<std::string, std::string>;

// The sizes, the constants and the self-test's answers.
Parts constant_parts(const Integer& p, const ReductionPlan& plan);

// The qualifiers, pragmas and templates of C99, which hold where a target gives none of its own.
Parts c_dialect();

// A target's kernels: add_words, sub_words, sub_wide_words, mul_wide, sqr_wide, reduce and opaque.
Parts armv7_parts(const ReductionPlan& plan);
Parts c_parts(const ReductionPlan& plan);
Parts cuda_parts(const ReductionPlan& plan);
// With a file, its text is the part "assembly_file". Without, the header holds the assembly.
Parts x86_64_parts(const ReductionPlan& plan, bool with_assembly_file);

// Of fp_mul.
std::size_t armv7_instructions(const ReductionPlan& plan);
std::size_t cuda_instructions(const ReductionPlan& plan);

std::size_t occurrences(std::string_view text, std::string_view part);
std::string replaced(std::string_view text, std::string_view part, std::string_view replacement);

}  // namespace isoforge::emit
