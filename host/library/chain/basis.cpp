#include "host/library/chain/basis.hpp"

#include <isoforge/chain.h>

#include <isoforge/error.hpp>

#include "host/library/chain/formulas.hpp"

namespace isoforge::core {
namespace {

std::size_t checked_bits(std::size_t bits) {
    if (bits == 0 || bits > ISOFORGE_MAX_SCALAR_BITS) throw Error(ISOFORGE_INVALID_OPTION);
    return bits;
}

}  // namespace

Basis::Basis(const Field& field, std::size_t bits)
    : f_(field),
      points_(3 * point_limbs(field)),
      curve_(point_limbs(field)),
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
    for (std::size_t i = 0; i < bits; ++i)
        f_.copy(&denominators[i * n], edwards_at(f_, powers_[i]).difference);
    f_.invert_many(inverses.data(), denominators.data(), bits);
    for (std::size_t i = 0; i < bits; ++i) {
        const EdwardsView power = edwards_at(f_, powers_[i]);
        if (f_.is_zero(power.difference) != 0) continue;
        f_.mul(power.sum, power.sum, &inverses[i * n]);
        scales_[i] = Scale::affine;
    }
}

void Basis::set(const Limb* points, const Limb* curve) {
    std::copy_n(points, points_.size(), points_.data());
    make_affine(f_, curve_.data(), curve);
    to_edwards(f_, edwards_at(f_, powers_[0]), row_at<PointView>(f_, points)[1]);
}

void Basis::double_q(Slice slice) {
    ISOFORGE_STACK_TEMPORARIES(t, f_, 2);
    for (std::size_t i = std::max<std::size_t>(slice.first, 1); i < slice.end(); ++i) {
        const PointView power = point_at(f_, powers_[i]);
        xdbl_edwards(f_, power, edwards_at(f_, powers_[i - 1]), curve_at(f_, curve()), t, Scale::affine);
        to_edwards(f_, edwards_at(f_, powers_[i]), power);
    }
}

// The additions of xmul_add(), in its terms.
void Basis::add_multiples(Limb* r, Limb* state, const std::uint8_t* k, Slice slice) const {
    ISOFORGE_STACK_TEMPORARIES(t, f_, 2);
    const PointView sum = row_at<PointView>(f_, state)[0];
    const PointView gap = row_at<PointView>(f_, state)[1];
    if (slice.first == 0) {
        copy(f_, sum, row_at<PointView>(f_, points())[0]);
        copy(f_, gap, row_at<PointView>(f_, points())[2]);
    }
    const Scalar scalar{k, bits()};
    for (std::size_t i = slice.first; i < slice.end(); ++i)
        xadd_power(f_, sum, gap, edwards_at(f_, powers_[i]), scalar.flip(i), t, scales_[i]);
    if (slice.end() == bits()) select(f_, point_at(f_, r), gap, sum, scalar.flip(bits()));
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
