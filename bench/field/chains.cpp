#include "bench/field/chains.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <utility>

#include "bench/support/timing.hpp"

namespace isoforge::bench {
namespace {

using core::Limb;

constexpr double sample_seconds = 50e-6;
constexpr double seconds_a_chain = 0.02;

std::vector<Limb> random_residue(const Integer& p, unsigned long seed) {
    gmp_randclass random(gmp_randinit_default);
    random.seed(seed);
    const Integer residue = random.get_z_range(p);
    return core::shifted_left(limbs_of(residue), 0, limbs_of(p).size());
}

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

template <class Function>
Function* from_shared_library(const char* name) {
    void* const library = dlopen("libisoforge.so.0", RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(dlsym(library, name));
}

}  // namespace

std::vector<double> least_ns(std::span<const OperationChain> chains) {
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

OperationChain shared_library_chain(const Integer& p) {
    const auto create = from_shared_library<decltype(isoforge_field_create)>("isoforge_field_create");
    const auto destroy = from_shared_library<decltype(isoforge_field_destroy)>("isoforge_field_destroy");
    const auto mul = from_shared_library<decltype(isoforge_mul)>("isoforge_mul");
    std::vector<std::uint8_t> bytes(limbs_of(p).size_bytes());
    core::limbs_to_bytes(bytes, limbs_of(p).data());
    isoforge_field* created = nullptr;
    if (create(&created, bytes.data(), bytes.size(), nullptr) != ISOFORGE_OK)
        throw std::runtime_error("no field");
    return [mul, field = std::shared_ptr<isoforge_field>(created, destroy), a = random_residue(p, 1),
            b = random_residue(p, 2)](long count) mutable {
        auto* const x = reinterpret_cast<isoforge_element*>(a.data());
        const auto* const y = reinterpret_cast<const isoforge_element*>(b.data());
        for (long i = 0; i < count; ++i) mul(field.get(), x, x, y);
    };
}

OperationChain gmp_chain(const Integer& p) {
    const mp_size_t n = std::ssize(limbs_of(p));
    return [p, n, a = random_residue(p, 1), b = random_residue(p, 2),
            w = std::vector<Limb>(2 * n)](long count) mutable {
        const Limb* const modulus = limbs_of(p).data();
        const Limb inverse = -core::invert_limb(modulus[0]);
        for (long round = 0; round < count; ++round) {
            mpn_mul_n(w.data(), a.data(), b.data(), n);
            for (mp_size_t i = 0; i < n; ++i) w[i] = mpn_addmul_1(&w[i], modulus, n, w[i] * inverse);
            if (mpn_add_n(a.data(), &w[n], w.data(), n) != 0) mpn_sub_n(a.data(), a.data(), modulus, n);
        }
    };
}

OperationChain yardstick_chain(const Integer& p) {
    const mp_size_t n = std::ssize(limbs_of(p));
    return [n, a = random_residue(p, 1), b = random_residue(p, 2),
            w = std::vector<Limb>(2 * n)](long count) mutable {
        for (long round = 0; round < count; ++round) mpn_mul_n(w.data(), a.data(), b.data(), n);
    };
}

}  // namespace isoforge::bench
