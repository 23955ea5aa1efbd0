// The parts that fill templates/header.in, whose arithmetic is common to all targets.
#pragma once

#include <map>
#include <string>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/integer.hpp"

namespace isoforge::emit {

// The text for each @name@ of a template. It may hold further names.
using Parts = std::map<std::string, std::string>;

// The sizes, the constants and the self-test's answers.
Parts constant_parts(const Integer& p, const ReductionPlan& plan);

// The qualifiers and pragmas of C99, which hold where a target gives none of its own.
Parts c_dialect();

// A target's kernels: add_words, sub_words, mul_wide, sqr_wide, reduce and opaque.
Parts armv7_parts(const ReductionPlan& plan);
Parts c_parts(const ReductionPlan& plan);
Parts cuda_parts(const ReductionPlan& plan);

}  // namespace isoforge::emit
