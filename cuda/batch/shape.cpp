#include "cuda/batch/shape.hpp"

#include <algorithm>

#include "cuda/batch/geometry.hpp"

namespace isoforge::gpu {
namespace {

// Rough figures, which need only be right to a factor of two: the word products that a multiprocessor does in
// a second, and the seconds that NVRTC and the driver take for each word product in a thread's code.
constexpr double products_a_second = 32 * 1.7e9;
constexpr double compile_seconds = 1.5e-3;
// The same for a program: for the headers, and for each word of each statement.
constexpr double least_compile_seconds = 0.2;
constexpr double statement_word_seconds = 5e-4;

// With fewer low words of ones, a group's rounds would be too short to gain anything.
constexpr std::size_t least_group_shift = 4;

std::string instance(const std::string& name, std::initializer_list<std::size_t> numbers,
                     const std::string& last = "") {
    std::string arguments;
    for (const std::size_t number : numbers)
        arguments += (arguments.empty() ? "" : ", ") + std::to_string(number);
    return "isoforge::gpu::" + name + "<" + arguments + (arguments.empty() || last.empty() ? "" : ", ") +
           last + ">";
}

// Each thread's words of the multiplier, as LargeSteps deals them out. All its words, where that gains
// nothing.
std::size_t multiplier_share(const ReductionPlan& plan, Geometry geometry) {
    const auto words = static_cast<std::size_t>(geometry.words);
    if (plan.shift < least_group_shift) return words;
    return std::min(words, ((plan.multiplier.size() - 1) / geometry.group + 1) | 1);
}

// The word products of one field product in the shaped kernel, over all its threads.
double shaped_products(const ReductionPlan& plan, Geometry geometry) {
    const double all = geometry.value_words();
    if (geometry.group > 1)
        return all * (all + geometry.group * static_cast<double>(multiplier_share(plan, geometry)));
    const auto used = static_cast<double>(plan.words);
    const auto nonzero = std::ranges::count_if(plan.multiplier, [](std::uint64_t word) { return word != 0; });
    return used * used + all * static_cast<double>(nonzero + (plan.shift == 0 ? 1 : 0));
}

}  // namespace

std::string shaped_field(const ReductionPlan& plan) {
    const Geometry geometry = Geometry::holding(plan.words);
    const auto words = static_cast<std::size_t>(geometry.words);
    if (geometry.group > 1) {
        const std::size_t share = multiplier_share(plan, geometry);
        if (share == words) return "";
        const auto threads = static_cast<std::size_t>(geometry.group);
        return instance("GroupField", {words}, instance("LargeSteps", {words, threads, plan.shift, share}));
    }
    Word zeros = 0;
    for (std::size_t j = 0; j + plan.shift < words; ++j) {
        if (j >= plan.multiplier.size() || plan.multiplier[j] == 0) zeros |= Word{1} << j;
    }
    return instance("ThreadField",
                    {words, plan.spare_bits + word_bits * (words - plan.words), plan.shift, zeros});
}

std::string shaped_kernel_name(const ReductionPlan& plan, unsigned degree) {
    const std::string base = shaped_field(plan);
    if (base.empty()) return "";
    return instance("run_program", {}, degree == 1 ? base : instance("Quadratic", {}, base));
}

CompileLedger::CompileLedger(const ReductionPlan& plan, unsigned degree, int multiprocessors) {
    const Geometry geometry = Geometry::holding(plan.words);
    const double all = geometry.value_words();
    const double shaped = shaped_products(plan, geometry);
    saving_ = degree * (2 * all * all + all - shaped) / (products_a_second * multiprocessors);
    debt_ = shaped / (geometry.group * geometry.group) * compile_seconds;
}

// The interpreter passes every value through memory, which about doubles the time of the general kernel.
CompileLedger::CompileLedger(const ReductionPlan& plan, unsigned degree, int multiprocessors,
                             std::size_t statements)
    : CompileLedger(plan, degree, multiprocessors) {
    const auto words = static_cast<double>(plan.words);
    saving_ += degree * 2 * words * words / (products_a_second * multiprocessors);
    debt_ +=
        least_compile_seconds + static_cast<double>(statements) * degree * words * statement_word_seconds;
}

bool CompileLedger::repaid_by(double products) {
    debt_ -= products * saving_;
    return debt_ <= 0;
}

}  // namespace isoforge::gpu
