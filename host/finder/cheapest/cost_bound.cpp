// An isogeny of n steps costs f(n) * A + B, where f(n) = log2(n) / 2, and A and B are sums over the steps.
// For each bit of length, 3 adds the least to A, so A is at least the A0 of the shortest m that adds only
// threes. Where n lies between n0 and n1, the concave f is above a line f(n0) + s * (n - n0). Then
//     f(n) * A  =  f(n) * A0 + f(n) * (A - A0)  >=  f(n0) * A + s * A0 * (n - n0),
// which is linear. The bound narrows the range of n, and a narrower range tightens the bound.
#include "host/finder/cheapest/cost_bound.hpp"

#include <algorithm>
#include <cmath>

#include "host/finder/cheapest/goal.hpp"
#include "host/finder/moduli/isogeny_cost.hpp"

namespace isoforge::cheapest {
namespace {

// Lengths are counted in threes.
double length_of(double bits) { return bits / std::log2(3); }

struct StepTerms {
    double length, per_level, once;

    explicit StepTerms(std::uint32_t prime)
        : length(length_of(std::log2(prime))),
          per_level(moduli::step_cost(prime).per_level),
          once(moduli::step_cost(prime).once) {}
};

// A step's cost under the bound.
struct LinearCost {
    double levels;    // f(n0)
    double per_step;  // s * A0

    double operator()(const StepTerms& step) const { return levels * step.per_level + step.once + per_step; }
    double weight(const StepTerms& step, const StepTerms& three) const {
        return (*this)(step)-step.length * (*this)(three);
    }
};

class CostBound {
public:
    CostBound(const search::Space& space, const search::Region& region) {
        double length = 0;
        for (std::size_t j = 0; j < space.primes.size(); ++j) {
            const auto [first, last] = region.ranges[j];
            if (last == 0) continue;
            const StepTerms step(space.primes[j]);
            if (j > 0 && last > first) free_.push_back(step);
            steps_ += first;
            length += first * step.length;
            per_level_ += first * step.per_level;
            once_ += first * step.once;
        }
        free_.emplace_back(PrimeGoal::prime_beyond);  // larger primes save fewer steps for their weight
        lacking_ = std::max(length_of(space.min_bits - 1) - length, 0.0);
        room_ = std::max(length_of(space.max_bits) - length, lacking_);
        fewest_steps_ = std::max(steps_, 1.0);
    }

    // Returns the weight that the free primes may have, for this cost.
    double tighten(double cost) {
        const double most_steps = std::max(steps_ + room_, fewest_steps_ + 1);
        const double slope = std::log2(most_steps / fewest_steps_) / 2 / (most_steps - fewest_steps_);
        linear_ = {std::log2(fewest_steps_) / 2, 0};

        // Any smaller slope will do too. This one leaves 5, the lightest prime, a good part of its weight.
        const StepTerms five(5);
        linear_.per_step = std::min(slope * (per_level_ + lacking_ * three_.per_level),
                                    0.75 * linear_.weight(five, three_) / (five.length - 1));
        const double spare =
            cost - linear_.levels * per_level_ - once_ - linear_.per_step * (steps_ - fewest_steps_);
        const double limit = spare - lacking_ * linear_(three_);
        if (limit <= 0) return limit;
        room_ = std::min(room_, spare / linear_(three_));
        fewest_steps_ = std::max(fewest_steps_, steps_ + lacking_ - most_steps_saved(limit));
        return limit;
    }

    double weight(std::uint32_t prime) const { return linear_.weight(StepTerms(prime), three_); }

private:
    // A prime takes length - 1 steps fewer than threes do. Charge a share of that to its length and the rest
    // to its weight: every share gives a bound.
    double most_steps_saved(double limit) const {
        double most = room_;
        for (const double share : {0.0, 0.2, 0.32, 0.44, 0.55, 0.65}) {
            double for_weight = 0;
            for (const StepTerms& step : free_)
                for_weight =
                    std::max(for_weight, (step.length * (1 - share) - 1) / linear_.weight(step, three_));
            most = std::min(most, share * room_ + for_weight * limit);
        }
        return most;
    }

    const StepTerms three_{3};
    std::vector<StepTerms> free_;
    double steps_ = 0, per_level_ = 0, once_ = 0;  // of the least member
    double lacking_, room_;                        // from its length to the least and the greatest
    double fewest_steps_;
    LinearCost linear_{};
};

}  // namespace

std::optional<AffordablePart> affordable_part(const search::Space& space, search::Region region,
                                              double cost) {
    constexpr int rounds = 8;
    constexpr double rounding = 1e-3;  // far above the error of the doubles
    CostBound bound(space, region);
    double limit = 0;
    for (int round = 0; round < rounds; ++round) {
        limit = bound.tighten(cost + rounding);
        if (limit <= 0) return std::nullopt;
    }
    std::vector<double> weights(space.primes.size());
    for (std::size_t j = 1; j < weights.size(); ++j) weights[j] = bound.weight(space.primes[j]);
    clip_to_budget(region, weights, limit);
    return AffordablePart{
        std::move(region), {std::move(weights), limit}, bound.weight(PrimeGoal::prime_beyond) < limit};
}

void clip_to_budget(search::Region& region, const std::vector<double>& weights, double limit) {
    for (std::size_t j = 1; j < weights.size(); ++j) {
        auto& [first, last] = region.ranges[j];
        last = static_cast<std::uint16_t>(std::min<double>(last, first + limit / weights[j]));
    }
}

}  // namespace isoforge::cheapest
