#include "cuda/batch/shape.hpp"

#include <algorithm>

#include "cuda/batch/geometry.hpp"

namespace isoforge::gpu {
namespace {

// Rough figures, which need only be right to a factor of two: the word products that a multiprocessor does in
// a second, and the seconds that NVRTC and the driver take for each word product of a kernel for Fp.
constexpr double products_a_second = 32 * 1.7e9;
constexpr double compile_seconds = 1.5e-3;

}  // namespace

std::string shaped_kernel_name(const ReductionPlan& plan, unsigned degree) {
    const auto words = static_cast<std::size_t>(Geometry::holding(plan.words).words);
    Word zeros = 0;
    for (std::size_t j = 0; j + plan.shift < words; ++j) {
        if (j >= plan.multiplier.size() || plan.multiplier[j] == 0) zeros |= Word{1} << j;
    }
    const std::size_t spare_bits = plan.spare_bits + word_bits * (words - plan.words);
    const std::string base = "isoforge::gpu::ThreadField<" + std::to_string(words) + ", " +
                             std::to_string(spare_bits) + ", " + std::to_string(plan.shift) + ", " +
                             std::to_string(zeros) + "u>";
    return "isoforge::gpu::products<" + (degree == 1 ? base : "isoforge::gpu::Quadratic<" + base + ">") + ">";
}

CompileLedger::CompileLedger(const ReductionPlan& plan, unsigned degree, int multiprocessors) {
    const double words = Geometry::holding(plan.words).words;
    const auto used = static_cast<double>(plan.words);
    const auto nonzero = std::ranges::count_if(plan.multiplier, [](std::uint64_t word) { return word != 0; });
    const double shaped = used * used + words * static_cast<double>(nonzero + (plan.shift == 0 ? 1 : 0));
    const double general = 2 * words * words + words;
    saving_ = degree * (general - shaped) / (products_a_second * multiprocessors);
    debt_ = degree * degree * shaped * compile_seconds;
}

bool CompileLedger::repaid_by(double products) {
    debt_ -= products * saving_;
    return debt_ <= 0;
}

}  // namespace isoforge::gpu
