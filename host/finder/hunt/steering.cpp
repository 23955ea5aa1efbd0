#include "host/finder/hunt/steering.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace isoforge::hunt {
namespace {

// The value of each prime, for the decay at which their lengths, weighted by `share`, add up to `bits`.
// value(j, decay) falls as the decay grows.
template <class Value, class Share>
std::vector<double> fitted(std::span<const std::uint32_t> primes, double bits, Value value, Share share) {
    std::vector<double> values(primes.size());
    double low = -14;
    double high = 4;
    for (int halving = 0; halving < 24; ++halving) {
        const double middle = (low + high) / 2;
        double sum = 0;
        for (std::size_t j = 0; j < primes.size(); ++j) {
            values[j] = value(primes[j], std::exp2(middle));
            sum += share(values[j]) * std::log2(primes[j]);
        }
        (sum > bits ? low : high) = middle;
    }
    return values;
}

double mean_exponent(double ratio) { return ratio / (1 - ratio); }

// The chance that each prime divides a smooth number of so many bits.
std::vector<double> shares_of(std::span<const std::uint32_t> primes, double bits) {
    const auto chance = [](double prime, double decay) { return 1 / (1 + std::pow(prime, decay)); };
    return fitted(primes, bits, chance, std::identity());
}

double surprise(double chance) { return chance > 0 ? -chance * std::log2(chance) : 0; }
double geometric_entropy(double mean) { return surprise(mean) - surprise(1 + mean); }

}  // namespace

PrimeMix::PrimeMix(const search::Space& space, double bits, double tilt) {
    const auto cost_a_bit = [](double prime) { return prime / std::log2(prime); };
    const auto ratio = [&](double prime, double decay) {
        const double excess = cost_a_bit(prime) - cost_a_bit(space.primes.front());
        return std::pow(prime, -decay * (1 + tilt * excess));
    };
    ratios_ = fitted(space.primes, std::max(bits, 1.0), ratio, mean_exponent);

    constexpr double certainty = 0x1p24;  // coarse, so that the last bit of a pow() does not change the draws
    for (std::size_t j = 0; j < ratios_.size(); ++j) {
        const std::uint32_t prime = space.primes[j];
        for (unsigned k = 1; k == 1 || k * std::log2(prime) <= bits; ++k) {
            const auto weight = static_cast<std::uint64_t>(certainty * std::pow(ratios_[j], k) / k);
            if (weight == 0 && k > 1) break;
            jumps_.push_back({static_cast<Size>(k) * search::size_of(prime), prime, k, weight + 1});
        }
    }
    std::ranges::sort(jumps_, {}, [](const Jump& jump) { return std::pair(jump.size, jump.prime); });
    for (std::size_t i = 1; i < jumps_.size(); ++i) jumps_[i].weight += jumps_[i - 1].weight;
}

Integer PrimeMix::draw(Size size, Random& random) const {
    Integer product = 1;
    while (size >= jumps_.front().size) {
        const auto too_long = std::ranges::upper_bound(jumps_, size, {}, &Jump::size);
        const std::uint64_t pick = random() % std::prev(too_long)->weight;
        const Jump& jump = *std::ranges::upper_bound(jumps_, pick, {}, &Jump::weight);
        if (jump.exponent == 1) {
            product *= jump.prime;
        } else {
            product *= power(jump.prime, jump.exponent);
        }
        size -= jump.size;
    }
    return product;
}

double Reach::random_bits(const search::Space& space) const {
    double bits = a_bits;
    for (std::size_t j = 0; j < space.primes.size(); ++j)
        bits -= (space.required[j] + (j < forced ? 1 : 0)) * std::log2(space.primes[j]);
    return bits;
}

// The entropy of the exponents tells how many numbers are typical, and each has its chance to be a hit.
double Reach::families(const Goal& goal, const PrimeMix& mix) const {
    const search::Space& space = goal.space;
    const std::vector<double> in_q = shares_of(space.primes, q_bits);
    const std::vector<double> in_c = shares_of(space.primes, c_bits);
    double entropy = 0;
    double variance = 0;  // of the length, were it left free
    for (std::size_t j = 0; j < space.primes.size(); ++j) {
        const double ratio = mix.ratios()[j];
        if (j < forced) {
            const double absent = in_c[j] * (1 - ratio);
            const double mean = 1 + mean_exponent(ratio) - in_c[j] + in_q[j];
            entropy += surprise(absent) + surprise(1 - absent) +
                       (1 - absent) * geometric_entropy(std::max(mean / (1 - absent) - 1, 0.0));
        } else {
            entropy += geometric_entropy(mean_exponent(ratio) - ratio * in_c[j] + in_q[j]);
        }
        variance += mean_exponent(ratio) / (1 - ratio) * std::pow(std::log2(space.primes[j]), 2);
    }
    constexpr double lengths_a_family = 4;
    const double spread = std::sqrt(2 * std::numbers::pi * std::numbers::e * variance);
    const unsigned places = (space.max_bits - goal.zero_bits() - 1) / space.word_bits;
    return std::exp2(entropy - goal.zero_bits()) * places * std::min(1.0, lengths_a_family / spread);
}

}  // namespace isoforge::hunt
