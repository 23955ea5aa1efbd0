#include "host/finder/cheapest/feasibility.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::cheapest {
namespace {

constexpr const char* more_room =
    "try a longer m, a shorter word, more powers of 2 or a smaller required factor";

double primes_a_candidate(const PrimeGoal& goal) {
    constexpr double coprime_gain = 7;  // p is coprime to 2 and to the small primes of m
    const search::Space& space = goal.space;
    const unsigned interior_words = std::max((space.min_bits - 1) / space.word_bits, 2U) - 1;
    double primes = 0;
    for (unsigned x = goal.two_powers.first; x <= goal.two_powers.last; x += goal.two_powers.step)
        primes += coprime_gain / ((x + space.min_bits) * std::numbers::ln2);
    return primes * std::min(std::ldexp(interior_words, -static_cast<int>(space.word_bits)), 1.0);
}

}  // namespace

PrimeForecast forecast(const PrimeGoal& goal, PrimeLimits limits, const CheapestWorkList& work) {
    constexpr double too_dear = 4;  // candidates that a shell sweeps, to one that is within its cost
    constexpr double all_shells = 2;
    const double within_reach = work.candidates_up_to(limits.cost);
    const double needed = too_dear * static_cast<double>(limits.top) / primes_a_candidate(goal);
    return {all_shells * std::min(needed, within_reach), within_reach * primes_a_candidate(goal)};
}

void check_feasible(const PrimeForecast& expected, double rate) {
    constexpr double year = 365 * 86'400;
    constexpr double quick_seconds = 10;
    constexpr double unlikely = 0.01;
    const double seconds = expected.candidates / rate;
    if (expected.primes < unlikely && seconds > quick_seconds) {
        throw InputError("there is probably no such prime within reach: about {:.1g} are to be expected; {}",
                         expected.primes, more_room);
    }
    if (seconds > year) {
        throw InputError(
            "this would take about {:.2g} years, for {:.1g} candidates; try a shorter word, more powers "
            "of 2, or `hunt`, which finds a cheap prime but does not prove it the cheapest",
            seconds / year, expected.candidates);
    }
}

void refuse_as_empty(const PrimeGoal& goal, const PrimeForecast& expected, unsigned searched_cost) {
    if (searched_cost == PrimeLimits::any_cost)
        throw InputError("there is no such prime, where about {:.1g} were to be expected; {}",
                         expected.primes, more_room);
    throw InputError(
        "there is no such prime up to a cost of {}, where about {:.1g} were to be expected, and a dearer m "
        "could have a prime factor above {}; {}",
        searched_cost, expected.primes, goal.space.primes.back(), more_room);
}

}  // namespace isoforge::cheapest
