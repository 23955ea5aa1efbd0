#include "host/toolkit/timing/operation_chain.hpp"

#include <utility>

#include "host/toolkit/timing/clock.hpp"

namespace isoforge {
namespace {

using core::Limb;

constexpr double sample_seconds = 50e-6;

// A chain that owns a field and two of its elements.
template <class Step>
OperationChain chain_in(const std::shared_ptr<const core::Field>& field, const Integer& p, Step step) {
    std::vector<Limb> residues = random_residue(p, 1);
    residues.resize(field->residue_limbs(), 1);
    std::vector<Limb> a(field->limbs());
    field->from_residues(a.data(), residues.data());
    return [field, step, a, b = a](long count) mutable {
        const core::Field& f = *field;
        for (long i = 0; i < count; ++i) step(f, a.data(), b.data());
    };
}

}  // namespace

std::vector<double> least_ns(std::span<const OperationChain> chains, double seconds_a_chain) {
    std::vector<long> counts(chains.size(), 1);
    std::vector<double> least(chains.size(), 0);
    std::vector<double> spent(chains.size(), 0);
    for (bool any = true; std::exchange(any, false);) {
        for (std::size_t i = 0; i < chains.size(); ++i) {
            if (!chains[i] || spent[i] > seconds_a_chain) continue;
            any = true;
            const double seconds = seconds_of([&] { chains[i](counts[i]); });
            const double ns = 1e9 * seconds / static_cast<double>(counts[i]);
            if (least[i] == 0 || ns < least[i]) least[i] = ns;
            // A sample that was interrupted counts as no longer than the others.
            spent[i] += least[i] * 1e-9 * static_cast<double>(counts[i]);
            counts[i] = 1 + static_cast<long>(1e9 * sample_seconds / least[i]);
        }
    }
    return least;
}

OperationChain field_chain(const Integer& p, FieldOperation operation, core::FieldOptions options) {
    using core::Field;
    options.skip_primality_test = true;
    const std::shared_ptr<const Field> field = core::make_field(limbs_of(p), options);
    switch (operation) {
        case FieldOperation::add:
            return chain_in(field, p, [](const Field& f, Limb* a, Limb* b) { f.add(a, a, b); });
        case FieldOperation::mul:
            return chain_in(field, p, [](const Field& f, Limb* a, Limb* b) { f.mul(a, a, b); });
        case FieldOperation::sqr:
            return chain_in(field, p, [](const Field& f, Limb* a, Limb*) { f.sqr(a, a); });
        case FieldOperation::invert:
            return chain_in(field, p, [](const Field& f, Limb* a, Limb*) { f.invert(a, a); });
        case FieldOperation::sqrt:
            return chain_in(field, p, [](const Field& f, Limb* a, Limb*) { f.sqrt(a, a); });
    }
    return {};
}

std::vector<Limb> random_residue(const Integer& p, unsigned long seed) {
    gmp_randclass random(gmp_randinit_default);
    random.seed(seed);
    const Integer residue = random.get_z_range(p);
    return core::shifted_left(limbs_of(residue), 0, limbs_of(p).size());
}

}  // namespace isoforge
