#include "bench/field/chains.hpp"

#include <dlfcn.h>

#include <stdexcept>

#include "bench/support/gmp_field.hpp"

namespace isoforge::bench {
namespace {

using core::Limb;

template <class Function>
Function* from_shared_library(const char* name) {
    void* const library = dlopen("libisoforge.so.0", RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(dlsym(library, name));
}

}  // namespace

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
    return [field = GmpField(p, 1), a = random_residue(p, 1), b = random_residue(p, 2)](long count) mutable {
        for (long round = 0; round < count; ++round) field.mul(a.data(), a.data(), b.data());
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
