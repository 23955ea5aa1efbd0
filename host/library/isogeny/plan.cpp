#include "host/library/isogeny/plan.hpp"

#include <cmath>
#include <isoforge/error.hpp>
#include <limits>

#include "host/library/curve/curve.hpp"
#include "host/library/parallel/loops.hpp"
#include "host/library/poly/costs.hpp"

namespace isoforge::core {
namespace {

// Every thread has scratch of its own, and past this many there is nothing left to share.
constexpr unsigned max_threads = 256;

// Measured on Zen 3 with generated kernels and libgomp: a round of a team, with the data that it moves
// between cores, and a wide product of n limbs.
constexpr double round_ns = 12000;
double wide_product_ns(double n) { return 3 + 0.5 * n * n; }

// Twice the threads must save this share of the time, since a busy machine loses more than it.
constexpr double least_gain = 0.15;

double real(std::size_t n) { return static_cast<double>(n); }
std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

// Searches the plans of one degree for the least time on the longest path, in wide products.
class Planner {
public:
    Planner(const Field& f, std::uint32_t least_degree, std::uint32_t degree, unsigned points,
            bool with_resultants)
        : least_degree_(least_degree),
          degree_(degree),
          points_(points),
          balanced_(with_resultants ? static_cast<std::size_t>(std::sqrt(least_degree / 4)) : 0),
          costs_(PolynomialRing(f), 3 * balanced_ + 3),
          round_(round_ns / (wide_product_ns(real(f.modulus().size())) * (2 * f.degree() - 1))),
          inversion_((30 + 750 / real(f.modulus().size())) * costs_.multiplication / (2 * f.degree() - 1)) {}

    [[nodiscard]] const IsogenyPlan& best() const { return best_; }

    void try_velu(unsigned threads) { consider({degree_, threads}); }

    // The cost is flat around b = sqrt(degree / (4 parts)), with a tree of about b points.
    void try_sqrt_velu(unsigned threads) {
        for (std::size_t b = balanced_ * 3 / 2; b > balanced_ / (2 * threads + 2); b -= 1 + b / 256) {
            const std::size_t giant_steps = least_degree_ / (4 * b);
            const std::size_t most_parts = std::min(giant_steps, 4 * giant_steps / b + threads);
            for (std::size_t parts = divide_up(giant_steps, 2 * b); parts <= most_parts && giant_steps > 0;
                 parts += 1 + parts / (8 * std::size_t{threads})) {
                consider({degree_, threads, b, giant_steps, parts});
            }
        }
    }

private:
    void consider(const IsogenyPlan& plan) {
        const double time = linear_cost(plan) + (plan.baby_steps > 0 ? resultants_cost(plan) : 0);
        const double cost = time / std::pow(1 - least_gain, std::log2(plan.threads));
        if (cost >= least_) return;
        least_ = cost;
        best_ = plan;
        best_.maskable = (degree_ - least_degree_) / 2;
    }

    [[nodiscard]] double rounds(const IsogenyPlan& plan, double count) const {
        return plan.threads == 1 ? 0 : count * round_;
    }

    // `count` times this many multiplications, with as many sums, shared out.
    [[nodiscard]] double shared(const IsogenyPlan& plan, std::size_t count, double multiplications) const {
        return real(divide_up(count, plan.threads)) * multiplications * (costs_.multiplication + costs_.sum);
    }

    // The ladders that start a walker.
    [[nodiscard]] double start_of_walk(std::size_t scale, std::size_t step) const {
        return costs_.multiplication * 10 * (std::log2(real(scale)) + 2.5 * std::log2(real(step)));
    }

    [[nodiscard]] double linear_cost(const IsogenyPlan& plan) const {
        return start_of_walk(1, plan.walkers(plan.leftover())) +
               shared(plan, plan.leftover(), 7.6 + 4.0 * points_) +
               rounds(plan, 3 + std::min(points_, plan.threads));
    }

    [[nodiscard]] double resultants_cost(const IsogenyPlan& plan) const {
        const std::size_t b = plan.baby_steps;
        const std::size_t largest = plan.part_size(0);
        const double trees = real(divide_up(plan.parts, plan.threads)) * costs_.set_points(largest, b + 1);
        const std::size_t giants = plan.walkers(plan.giant_steps);
        const double giant_walk = start_of_walk(2 * b, 2 * giants) +
                                  real(divide_up(plan.giant_steps, giants)) * 6 * costs_.multiplication;
        const double walks = std::max(
            giant_walk, start_of_walk(2 * b, 2) / plan.threads + shared(plan, b + plan.giant_steps, 6));
        const double kps =
            walks + inversion_ + shared(plan, b + plan.giant_steps, 4) + trees + rounds(plan, 2);
        // As Isogeny::evaluate() does: whole rounds of a thread to a point, and then all threads to each.
        IsogenyPlan alone = plan;
        alone.threads = 1;
        return kps + two_resultants(plan, 1) + real(points_ / plan.threads) * two_resultants(alone, 2) +
               real(points_ % plan.threads) * two_resultants(plan, 2);
    }

    // xISOG, whose factors have degree 1, or xEVAL.
    [[nodiscard]] double two_resultants(const IsogenyPlan& plan, std::size_t factor_degree) const {
        const std::size_t b = plan.baby_steps;
        const std::size_t larger_parts = (plan.giant_steps - 1) % plan.parts + 1;
        const std::size_t tasks = divide_up(2 * plan.parts, plan.threads);
        const std::size_t larger = divide_up(2 * larger_parts, plan.threads);
        const double values = real(larger) * costs_.evaluate(plan.part_size(0), b + 1) +
                              real(tasks - larger) * costs_.evaluate(plan.part_size(plan.parts - 1), b + 1);
        return costs_.product(b, factor_degree, plan.threads) + values + shared(plan, b, 3) +
               shared(plan, plan.giant_steps, real(1 + factor_degree)) +
               rounds(plan, 3 + 2 * std::log2(plan.threads));
    }

    std::uint32_t least_degree_;
    std::uint32_t degree_;
    unsigned points_;
    std::size_t balanced_;
    PolynomialCosts costs_;
    double round_;
    double inversion_;
    IsogenyPlan best_;
    double least_ = std::numeric_limits<double>::infinity();
};

}  // namespace

IsogenyPlan plan_isogeny(const Field& f, std::uint32_t degree, const IsogenyOptions& options) {
    return plan_isogeny_range(f, degree, degree, options);
}

IsogenyPlan plan_isogeny_range(const Field& f, std::uint32_t least, std::uint32_t most,
                               const IsogenyOptions& options) {
    const bool is_free = options.method == ISOFORGE_METHOD_AUTO;
    const bool allows_velu = options.method != ISOFORGE_METHOD_SQRT_VELU && most <= ISOFORGE_MAX_VELU_DEGREE;
    const bool allows_sqrt = options.method != ISOFORGE_METHOD_VELU && most <= ISOFORGE_MAX_DEGREE;
    if (!allows_velu && !allows_sqrt) throw Error(ISOFORGE_DEGREE_TOO_LARGE);
    if (least == 2 || least > most || !is_small_prime(least) || !is_small_prime(most)) {
        throw Error(ISOFORGE_INVALID_DEGREE);
    }
    if (most - least > ISOFORGE_MAX_VELU_DEGREE) throw Error(ISOFORGE_DEGREE_TOO_LARGE);

    unsigned widest = std::clamp(options.threads, 1U, std::min(least / 2, max_threads));
    if (is_free && widest > 1) widest = std::min(widest, available_cores());
    Planner planner(f, least, most, options.points, allows_sqrt);
    for (unsigned threads = widest; threads >= (is_free ? 1 : widest); threads /= 2) {
        // Degree 3 has no index system but the empty one.
        if (allows_velu || least == 3) planner.try_velu(threads);
        if (allows_sqrt) planner.try_sqrt_velu(threads);
    }
    return planner.best();
}

}  // namespace isoforge::core
