// Scalar multiplication.
#include <limits>
#include <utility>

#include "host/library/curve/curve.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

// An inversion costs about as many products as this, and saves one in each step of a ladder.
constexpr std::size_t bits_worth_an_inversion = 96;

void swap_points_if(const Field& f, Limb* p, Limb* q, Mask condition) {
    swap_limbs_if(p, q, point_limbs(f), condition);
}

// Copies a point or a curve, and makes it affine if a ladder of this length repays that.
Scale prepare(const Field& f, Limb* r, const Limb* p, std::size_t bits) {
    if (bits < bits_worth_an_inversion) {
        copy_point(f, r, p);
        return Scale::projective;
    }
    make_affine(f, r, p);
    return Scale::affine;
}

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

void ladder(const Field& f, Limb* r, const Limb* p, Scalar k, const Limb* curve) {
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 5 * size);
    const auto [low, high, base, own_curve, t] = scratch.take<5>(size);
    const Scale scale = prepare(f, base, p, k.bits);
    prepare(f, own_curve, curve, k.bits);
    set_infinity(f, low);
    copy_point(f, high, base);
    Mask swapped = 0;
    for (std::size_t i = k.bits; i-- > 0;) {
        swap_points_if(f, low, high, swapped ^ k.bit(i));
        swapped = k.bit(i);
        xdbladd(f, low, high, base, own_curve, t, scale, scale);
    }
    swap_points_if(f, low, high, swapped);

    // Infinity and (0, 0) fail as differences. Their multiples go by the parity of k.
    const Mask is_exceptional = f.is_zero(p) | is_infinity(f, p);
    set_infinity(f, high);
    select_limbs(high, p, high, size, swapped);
    select_limbs(r, high, low, size, is_exceptional);
}

void multiply_by_public(const Field& f, Limb* r, const Limb* p, std::uint64_t k, const Limb* curve) {
    if (k == 0) return set_infinity(f, r);
    ISOFORGE_STACK_SCRATCH(scratch, 4 * point_limbs(f));
    auto [low, high] = scratch.take<2>(point_limbs(f));
    Limb* const t = scratch.take(2 * point_limbs(f));
    const int doublings = std::countr_zero(k);
    k >>= doublings;
    copy_point(f, low, p);
    if (k > 1) {
        xdbl(f, high, p, curve, t);
        for (std::uint64_t bit = std::bit_floor(k) / 2; bit > 1; bit /= 2) {
            const bool is_set = (k & bit) != 0;
            xdbladd(f, is_set ? high : low, is_set ? low : high, p, curve, t);
        }
        xadd(f, low, low, high, p, t);
    }
    for (int i = 0; i < doublings; ++i) xdbl(f, low, low, curve, t);
    copy_point(f, r, low);
}

// Faz-Hernández, López, Ochoa-Jiménez and Rodríguez-Henríquez, "A faster software implementation of the
// supersingular isogeny Diffie-Hellman key exchange protocol". After i bits, `power` is [2^i]Q, `sum` is
// P + [k mod 2^i]Q, and `gap` is their difference.
void ladder3(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference, Scalar k,
             const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 5 * point_limbs(f));
    const auto [power, sum, gap, own_curve, t] = scratch.take<5>(point_limbs(f));
    const Scale scale = prepare(f, own_curve, curve, k.bits);
    copy_point(f, power, q);
    copy_point(f, sum, p);
    copy_point(f, gap, difference);
    Mask swapped = 0;
    for (std::size_t i = 0; i < k.bits; ++i) {
        swap_points_if(f, sum, gap, swapped ^ k.bit(i));
        swapped = k.bit(i);
        xdbladd(f, power, gap, sum, own_curve, t, Scale::projective, scale);
    }
    select_limbs(r, gap, sum, point_limbs(f), swapped);
}

// The Montgomery ladder on the four corners (a + {0, 1}) P + (b + {0, 1}) Q. The corner that the bits choose
// is swapped to the front, added to the other three, and doubled. The differences never change.
void ladder2d(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference, Scalar a,
              Scalar b, const Limb* curve) {
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 8 * size);
    const auto [front, along_p, along_q, across, sum, diagonal] = scratch.take<6>(size);
    Limb* const t = scratch.take(2 * size);
    xadd(f, sum, p, q, difference, t);
    set_infinity(f, front);
    copy_point(f, along_p, p);
    copy_point(f, along_q, q);
    copy_point(f, across, sum);
    Mask a_swapped = 0;
    Mask b_swapped = 0;
    const auto turn_to = [&, corners = front](Mask a_bit, Mask b_bit) {
        const Mask along_a = a_bit ^ std::exchange(a_swapped, a_bit);
        swap_points_if(f, corners, corners + size, along_a);
        swap_points_if(f, corners + 2 * size, corners + 3 * size, along_a);
        swap_limbs_if(corners, corners + 2 * size, 2 * size, b_bit ^ std::exchange(b_swapped, b_bit));
    };
    for (std::size_t i = a.bits; i-- > 0;) {
        turn_to(a.bit(i), b.bit(i));
        for (Limb* const corner : {front, along_p, along_q, across}) to_edwards(f, corner, corner);
        select_limbs(diagonal, difference, sum, size, a_swapped ^ b_swapped);
        xadd_edwards(f, along_p, front, along_p, p, t);
        xadd_edwards(f, along_q, front, along_q, q, t);
        xadd_edwards(f, across, front, across, diagonal, t);
        xdbl_edwards(f, front, front, curve, t);
    }
    turn_to(0, 0);
    copy_point(f, r, front);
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
    // Each multiple is a point followed by its Edwards form.
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 9 * size);
    auto [a, b, gap, sum] = scratch.take<4>(2 * size);
    Limb* const t = scratch.take(size);
    copy_point(f, a, p);
    copy_point(f, gap, p);
    to_edwards(f, a + size, a);
    xdbl_edwards(f, b, a + size, curve, t);
    for (;; chain >>= 1) {
        to_edwards(f, b + size, b);
        xadd_edwards(f, chain > 1 ? sum : r, a + size, b + size, gap, t);
        if (chain <= 1) return;
        if ((chain & 1) == 0) std::swap(a, b);
        std::swap(gap, b);
        std::swap(b, sum);
    }
}

}  // namespace isoforge::core
