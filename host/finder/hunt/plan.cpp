// Each divisor c of a, up to 2^k, gives a word the same chance of 2^-Z: one in c to divide the high part, and
// c in 2^Z to exceed the word. So the plan wants many divisors of about k bits. Among those, the exponents
// are close to independent and geometric, which tells the screen how fast a true hit's score grows.
#include "host/finder/hunt/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/finder/hunt/smooth.hpp"
#include "host/toolkit/number/factors.hpp"

namespace isoforge::hunt {
namespace {

using search::one_bit;
using search::size_of;

// One word in 2^7 goes on to the screen, which costs about as much as 50 words. One more bit would halve that
// cost, and lose a fifth of the divisors.
constexpr unsigned kept_bits = 7;

// Longer lists would find each hit several times: two smooth numbers often differ by a factor that c can take
// up.
constexpr std::size_t most_v = 512;
constexpr std::size_t most_t = 8192;

// A round cannot be interrupted, and reports nothing before it ends. This many take about 0.1 s to confirm.
constexpr double most_families_a_round = 1024;

constexpr std::size_t most_stages = 20;
constexpr std::uint32_t largest_power = 1 << 14;

// A stage gives up on a word that lags this many deviations behind a true hit.
constexpr double lag = 1.2;

// Measured on 48-bit runs of zeros: the screen loses a third of the hits, and several c lead to each of the
// rest.
constexpr double families_a_divisor = 0.125;

struct SmallPower {
    std::uint32_t value;
    std::size_t prime;  // its index
    unsigned exponent;
};

std::vector<SmallPower> small_powers(const search::Space& space) {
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

// Distinct where the space allows, and repeated to fill the last step where it does not.
std::vector<std::uint64_t> random_list(const search::Space& space, Size size, std::size_t most,
                                       Random& random) {
    std::vector<std::uint64_t> list(most + most / 4);
    std::ranges::generate(list, [&] { return random_smooth(space, size, random).get_ui(); });
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    list.erase(list.begin(), list.end() - std::min(most, list.size()));
    list.resize((list.size() + list_step - 1) / list_step * list_step, list.back());
    return list;
}

// The divisors of numbers a like the plan's, without the required factor.
class DivisorModel {
public:
    DivisorModel(const SamplingPlan& plan, Random& random) : primes_(plan.goal.space.primes) {
        for (auto& exponents : samples_) {
            Integer a = plan.common / plan.required *
                        random_smooth(plan.goal.space, plan.random_size, random) *
                        plan.v[random() % plan.v.size()] * plan.t[random() % plan.t.size()];
            for (const std::uint32_t prime : primes_) exponents.push_back(remove_factor(a, prime));
        }
    }

    // The chance that each power divides a divisor of about `bits` bits.
    std::vector<double> chances(std::span<const SmallPower> powers, double bits) const {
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

    // The number of divisors, with one above 2^bits counting as 2^bits / c.
    double count(unsigned bits) const {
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

private:
    double chance(const SmallPower& power, double decay) const {
        const double ratio = std::pow(primes_[power.prime], -decay);
        double sum = 0;
        for (const auto& exponents : samples_) {
            const double beyond = std::pow(ratio, exponents[power.prime] + 1);
            sum += std::max(0.0, (std::pow(ratio, power.exponent) - beyond) / (1 - beyond));
        }
        return sum / samples_.size();
    }

    std::span<const std::uint32_t> primes_;
    std::array<std::vector<unsigned>, 16> samples_;
};

std::vector<Stage> plan_stages(const search::Space& space, std::span<const SmallPower> powers,
                               std::span<const double> chances) {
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
            stages.push_back({1, 0, 0, {}});
        }
        const std::uint32_t prime = space.primes[powers[i].prime];
        Stage& stage = stages.back();
        stage.modulus = std::lcm(value, stage.modulus);
        stage.powers[stage.count++] = {search::PowerTest::of(value),
                                       static_cast<std::uint32_t>(size_of(prime))};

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
            static_cast<std::uint32_t>(std::max(0.0, means[i] - lag * deviation) * one_bit);
    }
    return stages;
}

}  // namespace

SamplingPlan::SamplingPlan(const Goal& wanted, std::uint64_t run_seed)
    : goal(wanted), seed(run_seed), required(goal.space.value(goal.space.required)), common(required) {
    const search::Space& space = goal.space;
    const unsigned k = goal.zero_bits() - kept_bits;
    bound = INT32_MIN + (1 << (32 - kept_bits));
    for (unsigned top = goal.zero_bits() + space.word_bits; top < space.max_bits; top += space.word_bits)
        tops.push_back(top);

    // Most c lie in the ten bits around k. Put a / c near the top of the range, where it has the most words.
    const unsigned lengths = std::min(space.max_bits - space.min_bits + 1, 8U);
    const Size room =
        static_cast<Size>(space.max_bits + k - bit_length(required) + 1) * one_bit - lengths * one_bit / 2;

    // A common factor multiplies the divisors, but takes from the variety that a small space cannot spare.
    constexpr double plenty_of_hits = 1e6;
    const std::vector<SmallPower> powers = small_powers(space);
    const Size for_common = expected_hits(goal, search::Estimator(space)) > plenty_of_hits ? room / 5 * 2 : 0;
    Size common_size = 0;
    for (const SmallPower& power : powers) {
        const std::uint32_t prime = space.primes[power.prime];
        if (common_size + size_of(prime) > for_common) break;
        common_size += size_of(prime);
        common *= prime;
    }

    Random random = random_stream(seed, UINT64_MAX);
    const Size list_size = std::clamp((room - common_size) / 3, 0, 64 * one_bit - search::size_error);
    v = random_list(space, list_size, most_v, random);
    t = random_list(space, list_size, most_t, random);
    const Size shortfall = size_of(space.primes.front());  // half of it, on average, in each list
    random_size = room - common_size - 2 * list_size + shortfall;

    const DivisorModel model(*this, random);
    stages = plan_stages(space, powers, model.chances(powers, k - 1.0));
    families_a_word = families_a_divisor * std::ldexp(model.count(k), -static_cast<int>(goal.zero_bits()));
    for (std::vector<std::uint64_t>* const list : {&t, &v}) {
        while (list->size() > list_step && families_a_word * words_a_base() > most_families_a_round)
            list->erase(list->begin(), list->begin() + list_step);
    }
}

ProbeTables SamplingPlan::tables() const {
    return {v.data(), t.data(),      static_cast<unsigned>(v.size()),      static_cast<unsigned>(t.size()),
            bound,    stages.data(), static_cast<unsigned>(stages.size()), nullptr};
}

}  // namespace isoforge::hunt
