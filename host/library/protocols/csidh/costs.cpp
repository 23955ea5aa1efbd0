#include "host/library/protocols/csidh/costs.hpp"

#include <chrono>
#include <cmath>

namespace isoforge::csidh {
namespace {

// Primes about three times apart, up to the limit of a CSIDH prime's factors.
constexpr std::uint32_t sample_degrees[] = {3,    11,   31,    89,    269,    809,
                                            2423, 7283, 21841, 65521, 262139, 1048583};

// An addition chain takes about this many steps for each bit.
constexpr double additions_a_bit = 1.5;

// A doubling, and an addition for each bit of the chain.
double additions_in(std::uint64_t chain) { return 1 + static_cast<double>(std::bit_width(chain)); }

template <class Work>
double least_seconds(const Work& work) {
    using Clock = std::chrono::steady_clock;
    Clock::duration least = Clock::duration::max();
    for (int run = 0; run < 4; ++run) {
        const Clock::time_point start = Clock::now();
        work();
        least = std::min(least, Clock::now() - start);
    }
    return std::chrono::duration<double>(std::max(least, Clock::duration(1))).count();
}

}  // namespace

// By Vélu's method or, fitted to our counts, by its square-root form.
ActionCosts ActionCosts::counted(const Parameters& parameters) {
    ActionCosts costs(parameters);
    costs.addition_ = 5.9;
    costs.square_test_ = 20 + 40000 / parameters.bits();
    costs.masked_point_ = {8, 4};
    for (const double degree : sample_degrees) {
        const double push = std::min(2 * degree + 4, 20 + 3 * std::pow(degree, 0.76));
        costs.by_degree_[degree] = {2.5 * push, push};
    }
    return costs;
}

// The time depends on no value, so any point serves as a kernel.
ActionCosts ActionCosts::measured(const Parameters& parameters, isoforge_method method) {
    const Field& field = parameters.field();
    const Curve curve = parameters.curves().curve(field.element(0));
    Point p = parameters.curves().point(field.element(2));
    const auto time_isogeny = [&](std::uint32_t degree, isoforge_method how) {
        Isogeny isogeny(field, degree, {how});
        Curve codomain(field);
        const auto start = [&] {
            isogeny.set_kernel(p, curve);
            isogeny.codomain(codomain);
        };
        return IsogenyCosts{least_seconds(start), least_seconds([&] { isogeny.evaluate(p, p); })};
    };

    ActionCosts costs(parameters);
    const std::uint64_t chain = addition_chain(65521);
    costs.addition_ =
        least_seconds([&] { clear_prime(field, p, p, {chain, 1, chain}, curve); }) / additions_in(chain);
    costs.square_test_ = least_seconds([&] { std::ignore = parameters.curves().is_on_curve(p, curve); });
    const IsogenyCosts fifty_points = time_isogeny(101, ISOFORGE_METHOD_VELU);
    costs.masked_point_ = {fifty_points.start / 50, fifty_points.push / 50};
    for (const std::uint32_t degree : sample_degrees) {
        costs.by_degree_[degree] =
            time_isogeny(degree, degree > ISOFORGE_MAX_VELU_DEGREE ? ISOFORGE_METHOD_AUTO : method);
        if (degree > parameters.primes().back()) break;
    }
    return costs;
}

// It takes three tries to meet both sides, and the fast walk has no use for some of its points.
RoundCosts ActionCosts::round(bool is_constant_time, unsigned threads) const {
    return {(is_constant_time ? 3 : 1.5) * square_test_, additions_a_bit * parameters_.bits() * addition_,
            is_constant_time, threads};
}

PrimeCosts ActionCosts::step(const PrimeBatch& batch) const {
    std::uint64_t longest = 0;
    for (std::size_t i = batch.first; i < batch.end; ++i) longest = std::max(longest, parameters_.chain(i));
    return {additions_in(longest) * addition_, isogeny(batch).push};
}

ActionCosts::IsogenyCosts ActionCosts::isogeny(const PrimeBatch& batch) const {
    const double least = parameters_.primes()[batch.first];
    const double masked = (parameters_.primes()[batch.end - 1] - least) / 2;
    const auto above = by_degree_.upper_bound(least);
    const auto below = std::prev(above);
    const double along = (least - below->first) / (above->first - below->first);
    return {std::lerp(below->second.start, above->second.start, along) + masked * masked_point_.start,
            std::lerp(below->second.push, above->second.push, along) + masked * masked_point_.push};
}

}  // namespace isoforge::csidh
