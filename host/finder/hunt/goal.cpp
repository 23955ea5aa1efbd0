#include "host/finder/hunt/goal.hpp"

#include <cmath>
#include <numbers>

#include "host/library/field/reduction_plan.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::hunt {

bool Goal::is_met_by(const Integer& m) const {
    if (!space.has_length(m) || m % space.value(space.required) != 0) return false;
    if (unit_word) return m > 1 && mpz_scan1(m.get_mpz_t(), 1) >= space.word_bits;
    const std::vector<unsigned> zeros = search::zero_words(m, space.word_bits);
    for (std::size_t i = 0; i + zero_words <= zeros.size(); ++i) {
        if (zeros[i + zero_words - 1] - zeros[i] == zero_words - 1) return true;
    }
    return false;
}

double Goal::prime_share() const {
    if (!two_power) return 1;
    // Neither 2 nor a prime that divides m can divide 2^x * m - 1, and most of the space's do divide it.
    double boost = 2;
    for (const std::uint32_t prime : space.primes) boost *= 1 + 0.8 / (prime - 1);
    return std::min(1.0, boost / ((*two_power + space.max_bits) * std::numbers::ln2));
}

std::string Goal::description() const {
    const unsigned bits = space.word_bits;
    const std::string words = unit_word ? fmt::format("a lowest {}-bit word of 1", bits)
                              : zero_words == 1
                                  ? fmt::format("a zero {}-bit word", bits)
                                  : fmt::format("{} zero {}-bit words in a row", zero_words, bits);
    return two_power ? fmt::format("{} and 2^{}*m - 1 prime", words, *two_power) : words;
}

double expected_hits(const Goal& goal, const search::Estimator& estimator) {
    if (goal.unit_word) return std::ldexp(estimator.candidates(), 1 - static_cast<int>(goal.space.word_bits));
    return estimator.expected_hits(goal.zero_words);
}

void check_feasible(const Goal& goal, const search::Estimator& estimator) {
    const search::Space& space = goal.space;
    if (goal.zero_bits() > Goal::most_zero_bits) {
        throw InputError("{} zero words of {} bits are past the limit of {} zero bits", goal.zero_words,
                         space.word_bits, Goal::most_zero_bits);
    }
    if (goal.two_power && *goal.two_power + space.max_bits > max_modulus_bits) {
        throw InputError("2^{} * m has more than the {} bits that a modulus may have", *goal.two_power,
                         max_modulus_bits);
    }
    const unsigned shortest = (goal.unit_word ? 0 : goal.zero_bits()) + space.word_bits + 1;
    if (space.max_bits < shortest) {
        throw InputError("such an m has at least {} bits, not {}; raise --bits", shortest, space.max_bits);
    }
    const double hits = expected_hits(goal, estimator) * goal.prime_share();
    if (hits < 1) {
        throw InputError(
            "this space is too small: its {:.2g} numbers should hold {:.2g} hits. Allow more primes "
            "(--smooth), "
            "more lengths (--bits) or a smaller required factor (--multiple-of)",
            estimator.candidates(), hits);
    }
}

}  // namespace isoforge::hunt
