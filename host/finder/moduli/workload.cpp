#include "host/finder/moduli/workload.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/library/field/reduction_plan.hpp"

namespace isoforge::moduli {
namespace {

struct ChainStep {
    double multiply, evaluate, open;  // the last is the kernel and the codomain
};

ChainStep step_of_degree(double l, const OperationCosts& costs) {
    const auto [m, s, a] = costs;
    if (l == 4) return {7 * m + 4 * s + 8 * a, 6 * m + 2 * s + 6 * a, 4 * s + 4 * a};
    if (l == 3) return {6.5 * m + 5 * s + 11 * a, 4 * m + 2 * s + 4 * a, 2 * m + 3 * s + 14 * a};
    // From this degree on, square-root Vélu makes the work grow more slowly than the kernel. Both constants
    // fit the times of compare for degrees up to 2,003, to about a tenth.
    constexpr double crossover = 48;
    const double d = (l - 1) / 2 * std::min(1.0, std::pow(l / crossover, -0.25));
    const double addition = 4 * m + 2 * s + 6 * a;
    const double bits = std::log2(l);
    return {(1.5 * bits - 0.5) * addition, d * (4 * m + 2 * a) + 2 * s + 2 * a,
            (d - 1) * addition + 2 * d * m + (2 * bits + 4) * s + bits * m};
}

// Of the strategy's multiplications and evaluations. To walk the first k steps, a point is multiplied by the
// others, and a copy is evaluated through those k. The best k is within 2% of this share of the steps.
double strategy_cost(std::span<const ChainStep> steps) {
    if (steps.size() < 2) return 0;
    const auto count = static_cast<double>(steps.size());
    std::size_t k = steps.size() / 2;
    for (int refinement = 0; refinement < 2; ++refinement) {
        const double share = 1 / (1 + std::pow(steps[k - 1].evaluate / steps[k].multiply, 0.7));
        k = std::clamp<std::size_t>(std::lround(share * count), 1, steps.size() - 1);
    }
    double cost = strategy_cost(steps.first(k)) + strategy_cost(steps.subspan(k));
    for (std::size_t i = 0; i < steps.size(); ++i) cost += i < k ? steps[i].evaluate : steps[i].multiply;
    return cost;
}

}  // namespace

OperationCosts OperationCosts::of(const Integer& p, unsigned extension, unsigned word_bits) {
    const ReductionPlan plan = plan_reduction(limbs_of(p), word_bits);
    const auto n = static_cast<double>(plan.words);
    const double addition = 2 * n;
    const double reduction =
        static_cast<double>(plan.word_products()) + (plan.is_subtractionless() ? 0 : addition);
    const double product = n * n + reduction + addition;
    if (extension == 1) return {product, n * (n + 1) / 2 + reduction + 2 * addition, addition};
    // Without a spare bit, the sums that go into a product must be reduced.
    const double sums = plan.spare_bits == 0 ? 3 * addition : 0;
    return {3 * n * n + 2 * reduction + 7 * addition + sums, 2 * product + 2 * addition + sums, 2 * addition};
}

double chain_cost(const Factors& degree, const OperationCosts& costs) {
    if (!degree.complete()) return std::numeric_limits<double>::infinity();
    std::vector<ChainStep> steps;
    for (const auto [prime, exponent] : degree.powers) {
        steps.insert(steps.end(), prime == 2 ? (exponent + 1) / 2 : exponent,
                     step_of_degree(prime == 2 ? 4 : static_cast<double>(prime), costs));
    }
    double cost = strategy_cost(steps);
    for (const ChainStep& step : steps) cost += step.open + workload_pushed_points * step.evaluate;
    return cost;
}

}  // namespace isoforge::moduli
