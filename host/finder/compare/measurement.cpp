#include "host/finder/compare/measurement.hpp"

#include <algorithm>
#include <isoforge/batch.hpp>

#include "host/finder/emit/emit.hpp"
#include "host/finder/moduli/twist.hpp"
#include "host/finder/moduli/workload.hpp"
#include "host/library/chain/chain.hpp"
#include "host/toolkit/number/functions.hpp"
#include "host/toolkit/timing/operation_chain.hpp"

namespace isoforge::compare {
namespace {

using core::Limb;
using core::PrimePower;

// Each figure is taken on this many builds of its field and its plan, since those differ as much as runs do.
constexpr std::size_t builds = 3;
constexpr double least_noise = 0.01;
constexpr double noise_of_an_estimate = 0.25;
constexpr std::size_t batch_length = 256;

// Of the whole time.
constexpr double share_of_an_operation = 0.05;
constexpr double share_of_an_isogeny = 0.3;

std::shared_ptr<const core::Field> field_of(const Integer& p, unsigned extension) {
    return core::make_field(limbs_of(p), {.degree = extension, .skip_primality_test = true});
}

OperationChain batch_products(const Integer& p) {
    const auto field = field_of(p, 1);
    const auto vector = std::make_shared<Vector>(Batch(Field::borrow(field.get())), batch_length);
    const auto factor = std::make_shared<Vector>(vector->batch(), batch_length);
    // A pair is destroyed from its end, so the field outlives the vectors.
    return [held = std::pair(field, std::pair(vector, factor))](long count) {
        const auto& [a, b] = held.second;
        for (long i = 0; i < count; ++i) a->mul(*a, *b);
        a->batch().wait();
    };
}

// A walk takes the same time whatever its values, so it needs no curve with that torsion.
class RehearsedWalk {
public:
    RehearsedWalk(const Integer& p, unsigned extension, std::span<const PrimePower> degree)
        : field_(field_of(p, extension)), chain_(*field_, degree, {.points = points}) {
        std::vector<Limb> residues;
        for (std::size_t i = 0; i < 2 * (points + 2); ++i) {
            residues = random_residue(p, i);
            residues.resize(field_->residue_limbs(), 1);
            values_.resize(values_.size() + field_->limbs());
            field_->from_residues(&values_[i * field_->limbs()], residues.data());
        }
    }

    void walk() {
        const std::size_t size = core::point_limbs(*field_);
        chain_.walk(&values_[2 * size], &values_[2 * size], points, values_.data(), &values_[size]);
    }

private:
    static constexpr std::size_t points = moduli::workload_pushed_points;

    std::shared_ptr<const core::Field> field_;
    core::Chain chain_;
    std::vector<Limb> values_;  // a kernel, a curve, and the points
};

OperationChain isogeny_walks(const Integer& p, unsigned extension, const Factors& degree) {
    std::vector<PrimePower> powers;
    powers.reserve(degree.powers.size());
    for (const auto [prime, exponent] : degree.powers)
        powers.push_back({static_cast<std::uint32_t>(prime), exponent});
    return [rehearsal = std::make_shared<RehearsedWalk>(p, extension, powers)](long count) {
        for (long i = 0; i < count; ++i) rehearsal->walk();
    };
}

// The smooth torsion. Every p - 1 has a few small factors, so the twist counts from a quarter of its length.
Factors degree_of(const Integer& p, Task task) {
    Integer odd_part = p + 1;
    const unsigned two_power = remove_factor(odd_part, 2);
    if (task == Task::two_power) return {{{2, two_power}}, 1};
    Factors degree = task == Task::odd ? factor_up_to(odd_part, trial_division_bound)
                                       : moduli::twist_factors(p, trial_division_bound);
    degree.rest = 1;
    return task == Task::twist && 4 * bit_length(degree.value()) < bit_length(p) ? Factors() : degree;
}

// `build` gives an empty chain for a contender that is not to be timed.
void time_in_turns(std::span<Contender> contenders, Task task, double seconds,
                   const std::function<OperationChain(Contender&)>& build) {
    std::vector<OperationChain> chains(builds * contenders.size());
    for (std::size_t i = 0; i < chains.size(); ++i) chains[i] = build(contenders[i % contenders.size()]);
    const std::vector<double> ns = least_ns(chains, seconds / static_cast<double>(chains.size()));
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        if (!chains[i]) continue;
        std::array<double, builds> own{};
        for (std::size_t j = 0; j < builds; ++j) own[j] = ns[j * contenders.size() + i];
        std::ranges::sort(own);
        TimedFigure& figure = contenders[i].times[task];
        figure.ns = own.front();
        figure.noise = std::max(least_noise, own[builds / 2] / own.front() - 1);
    }
}

void time_isogenies(std::span<Contender> contenders, Task task, unsigned extension, double seconds) {
    const double longest_ns = 2e9 * seconds / static_cast<double>(builds * contenders.size());
    time_in_turns(contenders, task, seconds, [&](Contender& contender) -> OperationChain {
        const Factors degree = degree_of(contender.p, task);
        if (degree.powers.empty()) return {};
        const auto costs = moduli::OperationCosts::of(contender.p, extension, core::limb_bits);
        const double product_ns = contender.times.at(extension == 2 ? Task::fp2_mul : Task::fp_mul).ns;
        const double ns = moduli::chain_cost(degree, costs) / costs.mul * product_ns;
        std::size_t steps = 0;
        for (const auto [prime, exponent] : degree.powers)
            steps += prime == 2 ? (exponent + 1) / 2 : exponent;
        const bool is_too_long = ns > longest_ns || steps > ISOFORGE_MAX_CHAIN_STEPS;
        contender.times[task] = {ns, noise_of_an_estimate, is_too_long, binary_logarithm(degree.value())};
        return is_too_long ? OperationChain() : isogeny_walks(contender.p, extension, degree);
    });
}

void add_both(Contender& contender) {
    if (!contender.times.contains(Task::odd)) return;
    const TimedFigure& two = contender.times.at(Task::two_power);
    const TimedFigure& odd = contender.times.at(Task::odd);
    const double ns = two.ns + odd.ns;
    contender.times[Task::both] = {ns, (two.ns * two.noise + odd.ns * odd.noise) / ns,
                                   two.is_estimate || odd.is_estimate, two.degree_bits + odd.degree_bits};
}

}  // namespace

void measure(std::span<Contender> contenders, unsigned extension, double seconds) {
    const auto time_operation = [&](Task task, FieldOperation operation, unsigned degree) {
        time_in_turns(contenders, task, share_of_an_operation * seconds, [&](const Contender& contender) {
            const bool has_field = degree == 1 || contender.p % 4 == 3;
            return has_field ? field_chain(contender.p, operation, {.degree = degree}) : OperationChain();
        });
    };
    time_operation(Task::fp_mul, FieldOperation::mul, 1);
    time_operation(Task::fp_sqr, FieldOperation::sqr, 1);
    time_operation(Task::fp2_mul, FieldOperation::mul, 2);
    time_operation(Task::fp2_sqr, FieldOperation::sqr, 2);
    time_in_turns(contenders, Task::batch, share_of_an_operation * seconds,
                  [](const Contender& contender) { return batch_products(contender.p); });
    for (const Task task : {Task::two_power, Task::odd, Task::twist})
        time_isogenies(contenders, task, extension, share_of_an_isogeny * seconds);

    for (Contender& contender : contenders) {
        contender.times.at(Task::batch).ns /= batch_length;
        add_both(contender);
        contender.armv7_instructions = emit::instructions_in_product(contender.p, emit::Target::armv7);
        contender.cuda_instructions = emit::instructions_in_product(contender.p, emit::Target::cuda);
    }
}

}  // namespace isoforge::compare
