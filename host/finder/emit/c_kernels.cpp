#include <fmt/core.h>

#include "host/finder/emit/parts.hpp"
#include "host/finder/emit/templates.hpp"

namespace isoforge::emit {
namespace {

// Up to this many words, the loops of a product are unrolled in full.
constexpr std::size_t most_unrolled_words = 16;

std::string reduction_row(const ReductionPlan& plan) {
    std::string text = plan.is_large_radix()
                           ? "const fp_word q = row[0];"
                           : fmt::format("const fp_word q = row[0] * {:#x}u;", plan.inverse);
    text += "\n        fp_word carry = 0;";
    std::size_t column = plan.shift;
    for (const std::uint64_t word : plan.multiplier) {
        const std::string call = word > 1 ? fmt::format("fp_mac(&carry, q, {:#x}u", word)
                                          : fmt::format("fp_adc(&carry, {}", word == 1 ? "q" : "0");
        text += fmt::format("\n        row[{0}] = {1}, row[{0}]);", column++, call);
    }
    return text;
}

}  // namespace

Parts c_dialect() {
    return {
        {"compile", "cc -O2 -x c"},
        {"function", "static inline"},
        {"large_function", "static inline"},
        {"constant", "static const"},
        {"unroll", fmt::format("#pragma GCC unroll {}", most_unrolled_words)},
        {"rolled", ""},
        {"inversion", templates::inversion},
        {"extension", templates::extension},
        {"ending", templates::host_ending},
    };
}

Parts c_parts(const ReductionPlan& plan) {
    return {
        {"unroll_rows",
         fmt::format("#pragma GCC unroll {}", plan.words <= most_unrolled_words ? plan.words : 1)},
        {"kernels", templates::c_kernels},
        {"reduction_row", reduction_row(plan)},
    };
}

}  // namespace isoforge::emit
