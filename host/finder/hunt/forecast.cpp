#include "host/finder/hunt/forecast.hpp"

#include <algorithm>

#include "host/finder/hunt/fraction_layout.hpp"
#include "host/finder/hunt/plan.hpp"
#include "host/finder/hunt/prime_test.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge::hunt {

Forecast::Forecast(const Goal& goal, Sampling method) {
    constexpr double divisor_word_seconds = 0.42e-9;
    constexpr double listing_seconds = 5e-6;  // of a hit
    const double families_a_second =
        method == Sampling::fractions ? FractionLayout::best(goal).families_a_second()
                                      : SamplingPlan(goal, 0, method).families_a_word / divisor_word_seconds;
    const double hit_seconds = listing_seconds + (goal.two_power ? prime_test_seconds(goal) : 0);
    family_seconds = 1 / families_a_second + SamplingPlan::hits_a_family * hit_seconds;
    first_seconds = family_seconds / std::min(1.0, SamplingPlan::hits_a_family * goal.prime_share());
}

// With fewer zero bits, either method spends its time on listing hits.
Sampling best_sampling(const Goal& goal) {
    constexpr unsigned least_zero_bits = 32;
    if (goal.unit_word || goal.zero_bits() < least_zero_bits) return Sampling::divisors;
    return std::ranges::min({Sampling::divisors, Sampling::fractions}, {},
                            [&](Sampling method) { return Forecast(goal, method).family_seconds; });
}

void check_within_reach(const Goal& goal, Sampling method, unsigned threads,
                        const std::function<std::size_t()>& gpus) {
    constexpr double day = 86'400;
    const double core_years = Forecast(goal, method).first_seconds / (365 * day);
    if (core_years < threads) return;
    const double years = core_years / std::max<double>(threads, gpus() * Forecast::cores_a_gpu);
    if (years < 1) return;
    throw InputError(
        "one m with {} would take about {:.2g} years here, or {:.2g} days on a GPU. Allow more primes "
        "(--smooth), "
        "a longer m (--bits), fewer zero words or a smaller required factor (--multiple-of); or give "
        "--seconds to "
        "try all the same",
        goal.description(), years, 365 * core_years / Forecast::cores_a_gpu);
}

}  // namespace isoforge::hunt
