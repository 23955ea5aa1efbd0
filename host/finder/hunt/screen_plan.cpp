#include "host/finder/hunt/screen_plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/finder/search/products.hpp"
#include "host/toolkit/number/factors.hpp"

namespace isoforge::hunt {

std::vector<SmallPower> small_powers(const search::Space& space) {
    constexpr std::uint32_t largest_power = 1 << 14;
    std::vector<SmallPower> powers;
    for (std::size_t j = 0; j < space.primes.size(); ++j) {
        unsigned exponent = 1;
        for (std::uint64_t value = space.primes[j]; value <= largest_power; value *= space.primes[j]) {
            powers.push_back({static_cast<std::uint32_t>(value), j, exponent++});
        }
    }
    std::ranges::sort(powers, {}, &SmallPower::value);
    return powers;
}

DivisorModel::DivisorModel(const search::Space& space, const std::function<Integer()>& draw)
    : primes_(space.primes) {
    for (auto& exponents : samples_) {
        Integer a = draw();
        for (const std::uint32_t prime : primes_) exponents.push_back(remove_factor(a, prime));
    }
}

std::vector<double> DivisorModel::chances(std::span<const SmallPower> powers, double bits) const {
    std::vector<double> chances(powers.size());
    double low = 0;
    double high = 4;
    for (int halving = 0; halving < 20; ++halving) {
        const double decay = (low + high) / 2;
        double mean = 0;
        for (std::size_t i = 0; i < powers.size(); ++i) {
            chances[i] = chance(powers[i], decay);
            mean += chances[i] * std::log2(primes_[powers[i].prime]);
        }
        (mean > bits ? low : high) = decay;
    }
    return chances;
}

double DivisorModel::count(unsigned bits) const {
    constexpr unsigned cells_a_bit = 4;
    const std::size_t full = cells_a_bit * bits;
    double sum = 0;
    for (const auto& exponents : samples_) {
        std::vector<double> counts(full + 8 * cells_a_bit);
        counts[0] = 1;
        for (std::size_t j = 0; j < primes_.size(); ++j) {
            const std::size_t step = std::lround(cells_a_bit * std::log2(primes_[j]));
            for (std::size_t cell = counts.size(); cell-- > 0;) {
                for (unsigned e = 1; e <= exponents[j] && e * step <= cell; ++e)
                    counts[cell] += counts[cell - e * step];
            }
        }
        for (std::size_t cell = 0; cell < counts.size(); ++cell) {
            sum += counts[cell] * std::exp2(std::min(0.0, (1.0 * full - cell) / cells_a_bit));
        }
    }
    return sum / samples_.size();
}

double DivisorModel::chance(const SmallPower& power, double decay) const {
    const double ratio = std::pow(primes_[power.prime], -decay);
    double sum = 0;
    for (const auto& exponents : samples_) {
        const double beyond = std::pow(ratio, exponents[power.prime] + 1);
        sum += std::max(0.0, (std::pow(ratio, power.exponent) - beyond) / (1 - beyond));
    }
    return sum / samples_.size();
}

std::vector<Stage> plan_stages(const search::Space& space, std::span<const SmallPower> powers,
                               std::span<const double> chances, double lag) {
    constexpr std::size_t most_stages = 20;
    std::vector<Stage> stages;
    std::vector<double> means;
    std::vector<double> variances;
    double mean = 0;
    double variance = 0;
    for (std::size_t i = 0; i < powers.size(); ++i) {
        const std::uint64_t value = powers[i].value;
        if (stages.empty() || stages.back().count == Stage::most_powers ||
            std::lcm(value, stages.back().modulus) > UINT32_MAX) {
            if (stages.size() == most_stages) break;
            stages.push_back({1, 0, 0, {}, {}, {}});
        }
        const std::uint32_t prime = space.primes[powers[i].prime];
        Stage& stage = stages.back();
        stage.modulus = std::lcm(value, stage.modulus);
        const auto [inverse, limit] = search::PowerTest::of(value);
        stage.inverses[stage.count] = inverse;
        stage.limits[stage.count] = limit;
        stage.sizes[stage.count++] = search::size_of(prime);

        // A prime's powers are nested events, hence the factor on the variance.
        mean += chances[i] * std::log2(prime);
        variance +=
            (2 * powers[i].exponent - 1) * chances[i] * (1 - chances[i]) * std::pow(std::log2(prime), 2);
        means.resize(stages.size());
        variances.resize(stages.size());
        means.back() = mean;
        variances.back() = variance;
    }

    // The total is known to within a few bits, which narrows the later stages.
    constexpr double total_variance = 20;
    for (std::size_t i = 0; i < stages.size(); ++i) {
        const double deviation = std::sqrt(variances[i] * (1 - variances[i] / (variance + total_variance)));
        stages[i].least_score =
            static_cast<std::uint32_t>(std::max(0.0, means[i] - lag * deviation) * search::one_bit);
    }
    return stages;
}

}  // namespace isoforge::hunt
