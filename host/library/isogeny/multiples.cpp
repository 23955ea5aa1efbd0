#include "host/library/isogeny/multiples.hpp"

#include <utility>

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

void walk_multiples(const Field& f, Limb* multiples, Progression progression, const Limb* p,
                    std::size_t scale, const Limb* curve, std::size_t walker, std::size_t walkers) {
    if (walker >= progression.count) return;
    const std::size_t size = point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, 5 * size);
    auto [previous, current, next, stride, t] = scratch.take<5>(size);
    const std::size_t first = 1 + walker * progression.step;
    const std::size_t step = walkers * progression.step;

    Limb* const q = next;
    multiply_by_public(f, q, p, scale, curve);
    multiply_by_public(f, current, q, first, curve);
    to_edwards(f, multiples + walker * size, current);
    if (walker + walkers >= progression.count) return;
    multiply_by_public(f, stride, q, step, curve);
    to_edwards(f, stride, stride);
    multiply_by_public(f, previous, q, step - first, curve);

    for (std::size_t at = walker; at + walkers < progression.count; at += walkers) {
        if (at == walker && first == step) {
            xdbl_edwards(f, next, stride, curve, t);
        } else {
            xadd_edwards(f, next, multiples + at * size, stride, previous, t);
        }
        to_edwards(f, multiples + (at + walkers) * size, next);
        std::swap(previous, current);
        std::swap(current, next);
    }
}

}  // namespace isoforge::core
