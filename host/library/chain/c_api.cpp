// <isoforge/chain.h> and <isoforge/dual.h>.
#include <isoforge/dual.h>

#include <utility>

#include "host/library/chain/boundary.hpp"
#include "host/library/chain/chain.hpp"
#include "host/library/chain/dual.hpp"
#include "host/library/chain/factors.hpp"
#include "host/library/chain/two_power.hpp"
#include "host/library/curve/boundary.hpp"

using namespace isoforge::core;
using isoforge::Error;
namespace strategy = isoforge::strategy;

namespace {

Chain& inner(isoforge_chain* chain) { return *static_cast<Chain*>(chain); }
const Chain& inner(const isoforge_chain* chain) { return *static_cast<const Chain*>(chain); }

isoforge_status status_of_walk(Mask has_right_order) {
    return status_unless(has_right_order, ISOFORGE_WRONG_ORDER);
}

bool lacks_points(const isoforge_point* images, const isoforge_point* points, std::size_t count) {
    return count > 0 && (images == nullptr || points == nullptr);
}

}  // namespace

isoforge_status isoforge_factor_vartime(isoforge_prime_power* factors, size_t* count, const uint8_t* n,
                                        size_t length, uint32_t bound) {
    return guard([&] {
        require_pointers(factors, count, n);
        const std::size_t room = std::exchange(*count, 0);
        if (length > ISOFORGE_MAX_SCALAR_BITS / 8) throw Error(ISOFORGE_WRONG_LENGTH);
        if (bound == 0 || bound > ISOFORGE_MAX_DEGREE) throw Error(ISOFORGE_INVALID_OPTION);
        std::vector<Limb> limbs(limbs_for_bits(8 * length));
        limbs_from_bytes(limbs, {n, length});
        if (bit_length_vartime(limbs) == 0) throw Error(ISOFORGE_INVALID_FACTORS);
        const Factorisation found = factor_vartime(limbs, bound);
        if (found.factors.size() > room) throw Error(ISOFORGE_WRONG_LENGTH);
        std::ranges::copy(found.factors, factors);
        *count = found.factors.size();
        if (!found.is_complete) throw Error(ISOFORGE_DEGREE_TOO_LARGE);
    });
}

isoforge_status isoforge_basis_create(isoforge_basis** basis, const isoforge_field* field,
                                      const isoforge_point* points, const isoforge_curve* curve,
                                      size_t scalar_bits) {
    return guard([&] {
        require_pointers(basis);
        *basis = nullptr;
        require_pointers(field, points, curve);
        *basis = new Basis(unwrap(field), scalar_bits, unwrap(points), unwrap(curve));
    });
}

void isoforge_basis_destroy(isoforge_basis* basis) { delete static_cast<Basis*>(basis); }

void isoforge_basis_ladder(const isoforge_basis* basis, isoforge_point* r, const uint8_t* k) {
    static_cast<const Basis*>(basis)->ladder(unwrap(r), k);
}

isoforge_status isoforge_chain_create(isoforge_chain** chain, const isoforge_field* field,
                                      const isoforge_prime_power* degree, size_t count,
                                      const isoforge_chain_options* options) {
    return guard([&] {
        require_pointers(chain);
        *chain = nullptr;
        require_pointers(field);
        const isoforge_chain_options given = read_options(options);
        if (given.method > ISOFORGE_METHOD_SQRT_VELU || given.planner > ISOFORGE_PLANNER_BEST ||
            given.scalar_bits > ISOFORGE_MAX_SCALAR_BITS ||
            (given.scalar_bits != 0 && given.basis != nullptr) ||
            (given.costs != nullptr && given.schedule != nullptr)) {
            throw Error(ISOFORGE_INVALID_OPTION);
        }
        ChainOptions own{.method = static_cast<isoforge_method>(given.method),
                         .threads = given.threads,
                         .points = given.points,
                         .planner = planner_of(static_cast<isoforge_planner>(given.planner)),
                         .scalar_bits = given.scalar_bits,
                         .basis = static_cast<const Basis*>(given.basis),
                         .walks = given.walks};
        if (given.costs != nullptr) own.costs = read_costs(*given.costs);
        std::optional<strategy::Plan> plan;
        if (given.schedule != nullptr) own.plan = &plan.emplace(read_schedule(*given.schedule));
        *chain = new Chain(unwrap(field), read_factors(degree, count), own);
    });
}

void isoforge_chain_destroy(isoforge_chain* chain) { delete static_cast<Chain*>(chain); }

uint32_t isoforge_chain_threads(const isoforge_chain* chain) { return inner(chain).threads(); }

isoforge_status isoforge_chain_walk(isoforge_chain* chain, isoforge_point* images,
                                    const isoforge_point* points, size_t count, const isoforge_point* kernel,
                                    const isoforge_curve* curve) {
    if (chain == nullptr || kernel == nullptr || curve == nullptr || lacks_points(images, points, count)) {
        return ISOFORGE_NULL_POINTER;
    }
    if (inner(chain).start() != Start::kernel) return ISOFORGE_WRONG_START;
    return status_of_walk(
        inner(chain).walk(unwrap(images), unwrap(points), count, unwrap(kernel), unwrap(curve)));
}

isoforge_status isoforge_chain_walk_scalar(isoforge_chain* chain, isoforge_point* images,
                                           const isoforge_point* points, size_t count, const uint8_t* k,
                                           const isoforge_point* basis, const isoforge_curve* curve) {
    if (chain == nullptr || k == nullptr || (basis == nullptr) != (curve == nullptr) ||
        lacks_points(images, points, count)) {
        return ISOFORGE_NULL_POINTER;
    }
    Chain& own = inner(chain);
    if (own.start() != (basis == nullptr ? Start::fixed_basis : Start::basis)) return ISOFORGE_WRONG_START;
    if (basis == nullptr) return status_of_walk(own.walk(unwrap(images), unwrap(points), count, k));
    return status_of_walk(own.walk(unwrap(images), unwrap(points), count, k, unwrap(basis), unwrap(curve)));
}

void isoforge_chain_evaluate(isoforge_chain* chain, isoforge_point* images, const isoforge_point* points,
                             size_t count) {
    inner(chain).evaluate(unwrap(images), unwrap(points), count);
}

void isoforge_chain_j_invariant(const isoforge_chain* chain, isoforge_element* j) {
    inner(chain).j_invariant(unwrap(j));
}

isoforge_status isoforge_chain_codomain(const isoforge_chain* chain, isoforge_curve* codomain) {
    if (chain == nullptr || codomain == nullptr) return ISOFORGE_NULL_POINTER;
    copy_point(inner(chain).field(), unwrap(codomain), inner(chain).codomain());
    return status_unless(inner(chain).is_montgomery(), ISOFORGE_NO_MONTGOMERY_MODEL);
}

void isoforge_chain_coefficients(const isoforge_chain* chain, isoforge_element* a, isoforge_element* c) {
    const Field& f = inner(chain).field();
    coefficient(f, unwrap(a), inner(chain).codomain());
    f.copy(unwrap(c), inner(chain).linear_coefficient());
}

isoforge_status isoforge_chain_evaluate_full_vartime(isoforge_chain* chain, isoforge_full_point* images,
                                                     const isoforge_full_point* points, size_t count,
                                                     const isoforge_curve* domain) {
    if (is_any_null(chain, domain) || (count > 0 && is_any_null(images, points)))
        return ISOFORGE_NULL_POINTER;
    return evaluate_full_vartime(inner(chain), unwrap(images), unwrap(points), count, unwrap(domain));
}

isoforge_status isoforge_chain_partial_codomain(const isoforge_chain* chain, isoforge_curve* codomain,
                                                uint32_t e) {
    if (is_any_null(chain, codomain)) return ISOFORGE_NULL_POINTER;
    return partial_codomain(inner(chain), unwrap(codomain), e) ? ISOFORGE_OK : ISOFORGE_INVALID_OPTION;
}

int isoforge_chain_kernel_has_origin(const isoforge_chain* chain) {
    return to_condition(kernel_has_origin(inner(chain)));
}

void isoforge_two_isogeny(const isoforge_field* field, isoforge_curve* codomain, isoforge_point* images,
                          const isoforge_point* points, size_t count, const isoforge_point* kernel) {
    two_isogeny(unwrap(field), unwrap(codomain), unwrap(images), unwrap(points), count, unwrap(kernel));
}

isoforge_status isoforge_dual_create_vartime(isoforge_dual** dual, isoforge_chain* chain,
                                             const isoforge_point* complement, const isoforge_curve* domain) {
    return guard([&] {
        require_pointers(dual);
        *dual = nullptr;
        require_pointers(chain, domain);
        *dual = new DualChain(inner(chain), unwrap(complement), unwrap(domain));
    });
}

void isoforge_dual_destroy(isoforge_dual* dual) { delete static_cast<DualChain*>(dual); }

void isoforge_dual_kernel(const isoforge_dual* dual, isoforge_point* kernel) {
    static_cast<const DualChain*>(dual)->write_kernel(unwrap(kernel));
}

void isoforge_dual_evaluate(isoforge_dual* dual, isoforge_point* images, const isoforge_point* points,
                            size_t count) {
    static_cast<DualChain*>(dual)->evaluate(unwrap(images), unwrap(points), count);
}

isoforge_status isoforge_dual_evaluate_full_vartime(isoforge_dual* dual, isoforge_full_point* images,
                                                    const isoforge_full_point* points, size_t count) {
    if (dual == nullptr || (count > 0 && is_any_null(images, points))) return ISOFORGE_NULL_POINTER;
    return static_cast<DualChain*>(dual)->evaluate_full_vartime(unwrap(images), unwrap(points), count);
}
