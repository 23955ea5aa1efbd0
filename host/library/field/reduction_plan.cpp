#include "host/library/field/reduction_plan.hpp"

#include <algorithm>
#include <stdexcept>

#include "host/library/integer/limbs.hpp"

namespace isoforge {
namespace {

std::uint64_t all_ones(unsigned word_bits) { return ~std::uint64_t{0} >> (64 - word_bits); }

}  // namespace

std::size_t ReductionPlan::word_products() const {
    const auto per_row = std::ranges::count_if(multiplier, [](std::uint64_t word) { return word > 1; });
    return words * (static_cast<std::size_t>(per_row) + (is_large_radix() ? 0 : 1));
}

ReductionPlan plan_general_reduction(std::span<const std::uint64_t> p, unsigned word_bits) {
    if (word_bits != 8 && word_bits != 16 && word_bits != 32 && word_bits != 64) {
        throw std::invalid_argument("a word has 8, 16, 32 or 64 bits");
    }
    const std::size_t bits = core::bit_length_vartime(p);
    if (bits < 2 || bits > max_modulus_bits || p[0] % 2 == 0) {
        throw std::invalid_argument("a modulus is odd and has 2 to 16384 bits");
    }

    ReductionPlan plan;
    plan.word_bits = word_bits;
    plan.words = (bits + word_bits - 1) / word_bits;
    plan.spare_bits = static_cast<unsigned>(plan.words * word_bits - bits);
    plan.inverse = -core::invert_limb(p[0]) & all_ones(word_bits);
    for (std::size_t bit = 0; bit < bits; bit += word_bits) {
        plan.modulus.push_back((p[bit / 64] >> (bit % 64)) & all_ones(word_bits));
    }
    plan.multiplier = plan.modulus;
    plan.steps.assign(plan.words, 1);
    return plan;
}

ReductionPlan plan_reduction(std::span<const std::uint64_t> p, unsigned word_bits) {
    ReductionPlan plan = plan_general_reduction(p, word_bits);
    const auto carry_stop =
        std::ranges::find_if(plan.modulus, [&](std::uint64_t word) { return word != all_ones(word_bits); });
    // For R - 1, which 3 divides, p + 1 would need a word more.
    if (carry_stop == plan.modulus.begin() || carry_stop == plan.modulus.end()) return plan;

    plan.shift = static_cast<std::size_t>(carry_stop - plan.modulus.begin());
    plan.multiplier.assign(carry_stop, plan.modulus.end());
    ++plan.multiplier.front();
    plan.steps.clear();
    for (std::size_t row = 0; row < plan.words; row += plan.shift) {
        plan.steps.push_back(std::min(plan.shift, plan.words - row));
    }
    return plan;
}

}  // namespace isoforge
