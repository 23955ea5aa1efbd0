#include "host/library/chain/basis.hpp"

#include <isoforge/chain.h>

#include <isoforge/error.hpp>

namespace isoforge::core {
namespace {

std::size_t checked_bits(std::size_t bits) {
    if (bits == 0 || bits > ISOFORGE_MAX_SCALAR_BITS) throw Error(ISOFORGE_INVALID_OPTION);
    return bits;
}

}  // namespace

Basis::Basis(const Field& field, std::size_t bits)
    : f_(field),
      given_(1, 4 * point_limbs(field)),
      powers_(checked_bits(bits), point_limbs(field)),
      scales_(bits, Scale::projective) {}

// An affine entry saves one of six products. The point with x = 1 has no affine Edwards form.
Basis::Basis(const Field& field, std::size_t bits, const Limb* points, const Limb* curve)
    : Basis(field, bits) {
    set(points, curve);
    double_q({bits, 1, 0});
    const std::size_t n = f_.limbs();
    std::vector<Limb> denominators(bits * n);
    std::vector<Limb> inverses(bits * n);
    for (std::size_t i = 0; i < bits; ++i) f_.copy(&denominators[i * n], powers_[i] + n);
    f_.invert_many(inverses.data(), denominators.data(), bits);
    for (std::size_t i = 0; i < bits; ++i) {
        if (f_.is_zero(powers_[i] + n) != 0) continue;
        f_.mul(powers_[i], powers_[i], &inverses[i * n]);
        scales_[i] = Scale::affine;
    }
}

void Basis::set(const Limb* points, const Limb* curve) {
    const std::size_t size = point_limbs(f_);
    std::copy_n(points, 3 * size, given_[0]);
    make_affine(f_, given_[0] + 3 * size, curve);
    to_edwards(f_, powers_[0], points + size);
}

void Basis::double_q(Slice slice) {
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(f_));
    Limb* const t = scratch.take(point_limbs(f_));
    for (std::size_t i = std::max<std::size_t>(slice.first, 1); i < slice.end(); ++i) {
        xdbl_edwards(f_, powers_[i], powers_[i - 1], curve(), t, Scale::affine);
        to_edwards(f_, powers_[i], powers_[i]);
    }
}

// Before bit i, `sum` is P + [k mod 2^i]Q and `gap` is its difference from [2^i]Q, or the other way round.
void Basis::add_multiples(Limb* r, Limb* state, const std::uint8_t* k, Slice slice) const {
    const std::size_t size = point_limbs(f_);
    ISOFORGE_STACK_SCRATCH(scratch, size);
    Limb* const t = scratch.take(size);
    Limb* const sum = state;
    Limb* const gap = state + size;
    if (slice.first == 0) {
        copy_point(f_, sum, points());
        copy_point(f_, gap, points() + 2 * size);
    }
    const Scalar scalar{k, bits()};
    Mask swapped = slice.first == 0 ? 0 : scalar.bit(slice.first - 1);
    for (std::size_t i = slice.first; i < slice.end(); ++i) {
        swap_limbs_if(sum, gap, size, swapped ^ scalar.bit(i));
        swapped = scalar.bit(i);
        to_edwards(f_, gap, gap);
        xadd_edwards(f_, gap, gap, powers_[i], sum, t, Scale::projective, scales_[i]);
    }
    if (slice.end() == bits()) select_limbs(r, gap, sum, size, swapped);
}

void Basis::ladder(Limb* r, const std::uint8_t* k) const {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * point_limbs(f_));
    add_multiples(r, scratch.take(2 * point_limbs(f_)), k, {bits(), 1, 0});
}

ShortLadder::ShortLadder(const Basis& whole, const Limb* points, std::vector<Limb> modulus)
    : modulus_(std::move(modulus)),
      scalar_bits_(whole.bits()),
      basis_(whole.field(), std::min(bit_length_vartime(modulus_), whole.bits()), points, whole.curve()) {
    modulus_.resize(bit_length_vartime(modulus_) / limb_bits + 1);
}

// The remainder comes a bit at a time, which is nothing beside an addition of points for each.
void ShortLadder::ladder(Limb* r, const std::uint8_t* k) const {
    const std::size_t n = modulus_.size();
    ISOFORGE_STACK_SCRATCH(scratch, 2 * n);
    const auto [rest, less] = scratch.take<2>(n);
    std::fill_n(rest, n, 0);
    const Scalar scalar{k, scalar_bits_};
    for (std::size_t i = scalar.bits; i-- > 0;) {
        add_limbs(rest, rest, rest, n);
        rest[0] |= scalar.bit(i) & 1;
        select_limbs(rest, rest, less, n, mask_of_bit(sub_limbs(less, rest, modulus_.data(), n)));
    }
    auto* const bytes = reinterpret_cast<std::uint8_t*>(less);
    limbs_to_bytes({bytes, n * sizeof(Limb)}, rest);
    basis_.ladder(r, bytes);
}

}  // namespace isoforge::core
