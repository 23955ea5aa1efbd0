#include "host/finder/moduli/isogeny_cost.hpp"

#include <cmath>
#include <limits>

namespace isoforge::moduli {
namespace {

constexpr double pushed_points = 3;

// x-only costs for l = 2d + 1. A doubling and a differential addition take 4M + 2S each.
struct StepCosts {
    double multiply, evaluate, codomain;

    explicit StepCosts(double l) {
        const double d = (l - 1) / 2;
        multiply = 12 * std::log2(l) - 7;                   // a ladder; a tripling takes 12
        evaluate = 4 * d + 2;                               // Costello and Hisil
        codomain = 6 * (d - 1) + 2 * d + 3 * std::log2(l);  // the kernel's multiples, then Meyer and Reith
    }
};

}  // namespace

OddStepCost step_cost(std::uint64_t prime) {
    const StepCosts step(static_cast<double>(prime));
    return {step.multiply + step.evaluate, step.codomain + pushed_points * step.evaluate};
}

double odd_isogeny_cost(const Factors& degree) {
    if (!degree.complete()) return std::numeric_limits<double>::infinity();
    double steps = 0;
    for (const FactorPower& power : degree.powers) steps += power.exponent;

    // A balanced strategy of n steps has log2(n) / 2 multiplications and evaluations for each.
    double cost = 0;
    for (const auto [prime, exponent] : degree.powers) {
        const auto [per_level, once] = step_cost(prime);
        cost += exponent * (std::log2(steps) / 2 * per_level + once);
    }
    return cost;
}

}  // namespace isoforge::moduli
