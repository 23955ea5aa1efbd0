// The formulas of ladders.hpp on stored points, and the search for addition chains.
#include <limits>

#include "host/library/curve/full_point.hpp"
#include "host/library/curve/ladders.hpp"

namespace isoforge::core {
namespace {

// An inversion costs about as many products as this, and saves one in each step of a ladder.
constexpr std::size_t bits_worth_an_inversion = 96;

// A chain is a walk of pairs (a, b) from (1, 2) that ends with a + b = k. A step goes to (b, a + b), or with
// its bit set to (a, a + b). The first step is the lowest bit, and a last 1 marks the end. Returns the chain
// that ends at (a, b), or the largest word if there is none or it does not fit.
std::uint64_t chain_ending_at(std::uint32_t a, std::uint32_t b) {
    constexpr std::uint64_t none = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t chain = 1;
    while (a != 1 || b != 2) {
        const std::uint32_t rest = b - a;
        if (rest == a || chain > none / 2) return none;
        chain = chain << 1 | (a < rest ? 1 : 0);
        b = std::max(a, rest);
        a = std::min(a, rest);
    }
    return chain;
}

}  // namespace

Scale prepare_for_ladder(const Field& f, Limb* r, const Limb* p, std::size_t bits) {
    if (bits < bits_worth_an_inversion) {
        copy_point(f, r, p);
        return Scale::projective;
    }
    make_affine(f, r, p);
    return Scale::affine;
}

void double_point(const Field& f, Limb* r, const Limb* p, const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 2);
    xdbl(f, point_at(f, r), point_at(f, p), curve_at(f, curve), t);
}

void add_points(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 6);
    const auto [sum, rest] = carve<PointView>(t);
    xadd(f, sum, point_at(f, p), point_at(f, q), point_at(f, difference), rest);
    copy(f, point_at(f, r), sum);
}

void ladder(const Field& f, Limb* r, const Limb* p, Scalar k, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * point_limbs(f) + 6 * f.limbs());
    const auto [base, own_curve] = scratch.take<2>(point_limbs(f));
    const Scale scale = prepare_for_ladder(f, base, p, k.bits);
    prepare_for_ladder(f, own_curve, curve, k.bits);
    select_limbs(base, p, base, point_limbs(f), is_infinity(f, p));
    xmul(f, point_at(f, r), point_at(f, base), k, curve_at(f, own_curve), scratch.take<6>(f.limbs()), scale);
}

void multiply_by_public(const Field& f, Limb* r, const Limb* p, std::uint64_t k, const Limb* curve) {
    if (k == 0) return set_infinity(f, r);
    ISOFORGE_STACK_TEMPORARIES(t, f, 8);
    xmul_public(f, point_at(f, r), point_at(f, p), k, curve_at(f, curve), t);
}

void ladder3(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference, Scalar k,
             const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f) + 8 * f.limbs());
    Limb* const own_curve = scratch.take(point_limbs(f));
    const Scale scale = prepare_for_ladder(f, own_curve, curve, k.bits);
    xmul_add(f, point_at(f, r), point_at(f, p), point_at(f, q), point_at(f, difference), k,
             curve_at(f, own_curve), scratch.take<8>(f.limbs()), scale);
}

void ladder2d(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference, Scalar a,
              Scalar b, const Limb* curve) {
    ISOFORGE_CHECK(a.bits == b.bits);
    ISOFORGE_STACK_TEMPORARIES(t, f, 16);
    xmul_two(f, point_at(f, r), point_at(f, p), point_at(f, q), point_at(f, difference), a, b,
             curve_at(f, curve), t);
}

// The shortest chains end near the golden section of k.
std::uint64_t find_addition_chain(std::uint32_t k) {
    constexpr std::uint32_t reach = 1000;
    const auto golden = static_cast<std::uint32_t>(k * 0.381966);
    const std::uint32_t last = std::min(golden + reach, (k - 1) / 2);
    std::uint64_t best = std::numeric_limits<std::uint64_t>::max();
    for (std::uint32_t a = golden > reach ? golden - reach : 1; a <= last; ++a) {
        best = std::min(best, chain_ending_at(a, k - a));
    }
    return best;
}

void multiply_by_chain(const Field& f, Limb* r, const Limb* p, std::uint64_t chain, const Limb* curve) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 14);
    xmul_by_chain(f, point_at(f, r), point_at(f, p), chain, curve_at(f, curve), t);
}

}  // namespace isoforge::core
