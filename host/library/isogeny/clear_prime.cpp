#include "host/library/isogeny/clear_prime.hpp"

namespace isoforge::core {
namespace {

// xmul_by_chain() with masked swaps. It takes the steps of the longest chain, and keeps the sum that ends the
// true one. A term is a point and then its Edwards form, so that one swap moves both.
void multiply_by_hidden_chain(const Field& f, Limb* r, const Limb* p, ChainInRange hidden,
                              const Limb* curve) {
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 9 * size);
    auto [a, b, gap, sum] = scratch.take<4>(2 * size);
    const auto t = scratch.take<2>(f.limbs());
    copy_point(f, a, p);
    copy_point(f, gap, p);
    copy_point(f, r, p);
    to_edwards(f, edwards_at(f, a + size), point_at(f, a));
    xdbl_edwards(f, point_at(f, b), edwards_at(f, a + size), curve_at(f, curve), t);
    for (int step = 0;; ++step) {
        const Limb rest = hidden.chain >> step;
        to_edwards(f, edwards_at(f, b + size), point_at(f, b));
        xadd_edwards(f, point_at(f, sum), edwards_at(f, a + size), edwards_at(f, b + size), point_at(f, gap),
                     t);
        if (hidden.least >> step <= 1) select_limbs(r, sum, r, size, mask_of_zero(rest ^ 1));
        if (hidden.most >> step <= 1) return;
        swap_limbs_if(a, b, 2 * size, mask_of_bit(~rest & 1));
        std::swap(gap, b);
        std::swap(b, sum);
    }
}

}  // namespace

// A chain gives (0 : 0) only if the order of P is m or 2m for some m < l. Then P itself generates the group.
void clear_prime(const Field& f, Limb* r, const Limb* p, ChainInRange chain, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f));
    Limb* const multiple = scratch.take(point_limbs(f));
    if (chain.least == chain.most) {
        multiply_by_chain(f, multiple, p, chain.most, curve);
    } else {
        multiply_by_hidden_chain(f, multiple, p, chain, curve);
    }
    const Mask has_failed = f.is_zero(point_at(f, multiple).x) & is_infinity(f, multiple);
    select_limbs(r, p, multiple, point_limbs(f), has_failed);
}

}  // namespace isoforge::core
