#include "host/finder/hunt/fraction_yield.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "host/finder/hunt/tables.hpp"

namespace isoforge::hunt {
namespace {

constexpr double cell_bits = 0.5;

std::size_t cell_of(double bits) { return std::lround(bits / cell_bits); }

// The chance that a primitive vector of this squared length is one of the four that the kernel tries, in a
// lattice of area 1. Its integral over the plane, times 6 / pi^2, is 8.
double chance_to_be_tried(double norm) {
    constexpr double sure_norm = 2 * std::numbers::pi / 3;
    return std::min(1.0, sure_norm * sure_norm / (norm * norm));
}

}  // namespace

// A prime divides q, or the high part, or neither: a short vector is primitive.
FractionYield::FractionYield(const Goal& goal, std::size_t forced, const PrimeMix& mix)
    : goal_(goal), pairs_(cell_of(Expansion::most_bits + 2), std::vector<double>(cell_of(goal.zero_bits()))) {
    pairs_[0][0] = 1;
    for (std::size_t j = 0; j < goal.space.primes.size(); ++j) {
        const double prime = goal.space.primes[j];
        const double bits = std::log2(prime);
        const auto divides_both = [&](unsigned k) {
            return std::pow(prime, -1.0 * k) * std::pow(mix.ratios()[j], k - (j < forced ? 1 : 0));
        };
        const auto before = pairs_;
        const auto add = [&](std::size_t q_shift, std::size_t c_shift, double weight) {
            for (std::size_t q = q_shift; q < pairs_.size(); ++q) {
                for (std::size_t c = c_shift; c < pairs_[q].size(); ++c)
                    pairs_[q][c] += weight * before[q - q_shift][c - c_shift];
            }
        };
        add(0, 0, -divides_both(1));
        for (unsigned k = 1; k * bits < goal.zero_bits() && (k == 1 || k * bits < 24); ++k)
            add(0, cell_of(k * bits), divides_both(k) - divides_both(k + 1));
        for (unsigned k = 1; cell_of(k * bits) < pairs_.size(); ++k) add(cell_of(k * bits), 0, 1 - 1 / prime);
    }
}

// For one q, the remainders of a * q lie one apart. A pair is a hit if the remainder is below c / 2^Z, and
// a * q / c, or one of its multiples that keep the zeros, has a length in range.
double FractionYield::families(unsigned q_bits, double a_bits) const {
    const search::Space& space = goal_.space;
    double sum = 0;
    for (std::size_t q = 0; q < cell_of(q_bits + 2); ++q) {
        const double x = std::exp2(q * cell_bits - q_bits);
        double chance = 0;  // of a remainder that is tried, and small enough for this c
        for (std::size_t c = 0; c < pairs_[q].size(); ++c) {
            const double length = a_bits + q * cell_bits - c * cell_bits;
            const double remainder = std::exp2((c - 0.5) * cell_bits - goal_.zero_bits());
            const double y = std::ldexp(remainder, static_cast<int>(q_bits));
            const double width = c == 0 ? remainder : remainder * cell_bits * std::numbers::ln2;
            if (length >= space.min_bits - 1) chance += width * chance_to_be_tried(x * x + y * y);
            if (length < space.max_bits) sum += pairs_[q][c] * chance;
        }
    }
    return sum;
}

double FractionYield::smooth_share(unsigned q_bits) const {
    double count = 0;
    for (std::size_t q = cell_of(q_bits) - 2; q < cell_of(q_bits) + 2; ++q)
        count += std::accumulate(pairs_[q].begin(), pairs_[q].end(), 0.0);
    return std::min(1.0, std::ldexp(count, 1 - static_cast<int>(q_bits)));
}

}  // namespace isoforge::hunt
