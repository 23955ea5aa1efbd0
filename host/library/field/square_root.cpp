// Square tests and square roots. The prime steers these loops, and the element never does.
#include "host/library/field/square_root.hpp"

#include "host/library/field/field.hpp"
#include "host/library/integer/inverse.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

// r = a^floor(p / 2^bits).
void pow_of_shifted_modulus(const Field& fp, Limb* r, const Limb* a, std::size_t bits) {
    const std::size_t n = fp.modulus().size();
    ISOFORGE_STACK_SCRATCH(scratch, n);
    const std::span<Limb> exponent(scratch.take(n), n);
    shift_limbs_right(exponent, fp.modulus(), bits);
    fp.pow_vartime(r, a, exponent);
}

void square_times(const Field& f, Limb* r, const Limb* a, std::size_t times) {
    f.copy(r, a);
    for (std::size_t i = 0; i < times; ++i) f.sqr(r, r);
}

// r *= g^e, where e has `count` bits, each given as a mask.
void multiply_by_power(const Field& f, Limb* r, const Limb* g, const Mask* bits, std::size_t count) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [power, product] = scratch.take<2>(f.limbs());
    f.copy(power, g);
    for (std::size_t i = 0; i < count; ++i) {
        f.mul(product, r, power);
        f.select(r, product, r, bits[i]);
        f.sqr(power, power);
    }
}

// The bits of the e with t * g^e = 1, where g has order 2^count. Halving the problem takes count * log(count)
// products where Tonelli and Shanks take count^2, which matters for primes such as k * 2^4000 + 1.
void cancelling_exponent(const Field& f, Mask* bits, const Limb* t, const Limb* g, std::size_t count) {
    if (count == 1) {
        bits[0] = ~f.equal(t, f.one());
        return;
    }
    const std::size_t low = count / 2;
    ISOFORGE_STACK_SCRATCH(scratch, 2 * f.limbs());
    const auto [part, generator] = scratch.take<2>(f.limbs());
    square_times(f, part, t, count - low);
    square_times(f, generator, g, count - low);
    cancelling_exponent(f, bits, part, generator, low);
    f.copy(part, t);
    multiply_by_power(f, part, g, bits, low);
    square_times(f, generator, g, low);
    cancelling_exponent(f, bits + low, part, generator, count - low);
}

// Some root of a, if it has one. With p - 1 = 2^s * q for odd q, the square of a^((q + 1) / 2) is a * a^q,
// and a^q lies in the group of order 2^s. For p = 3 mod 4 it is 1 already.
void root_in_fp(const Field& fp, Limb* r, const Limb* a) {
    std::size_t s = 1;
    while (bit_of(fp.modulus().data(), s) == 0) ++s;
    ISOFORGE_STACK_SCRATCH(scratch, 3 * fp.limbs() + s);
    const auto [excess, generator, non_square] = scratch.take<3>(fp.limbs());
    pow_of_shifted_modulus(fp, excess, a, s + 1);
    fp.mul(r, excess, a);
    if (s == 1) return;

    fp.mul(excess, excess, r);
    fp.set_small(non_square, least_non_square(fp.modulus()));
    pow_of_shifted_modulus(fp, generator, non_square, s);
    Mask* const bits = scratch.take(s);
    cancelling_exponent(fp, bits, excess, generator, s);
    multiply_by_power(fp, r, generator, bits + 1, s - 1);
}

void norm_of(const Field& fp, Limb* norm, const Limb* real, const Limb* imaginary) {
    ISOFORGE_STACK_SCRATCH(scratch, fp.wide_limbs());
    Limb* const sum = scratch.take(fp.wide_limbs());
    fp.sqr_wide(sum, real);
    fp.mul_add_wide(sum, imaginary, imaginary);
    fp.reduce(norm, sum);
}

// Some root of a, if it has one, for two powers in Fp. With d the root of the norm and t = 2 (a0 + d), the
// root is (a0 + d + a1 i) / sqrt(t). If t is not a square then -t is, and the quotient is off by a factor i.
void root_in_fp2(const Field& fp2, Limb* r, const Limb* a) {
    const Field& fp = fp2.base();
    ISOFORGE_STACK_SCRATCH(scratch, 5 * fp.limbs());
    const auto [real, imaginary, d, t, scale] = scratch.take<5>(fp.limbs());
    fp2.split(real, imaginary, a);
    norm_of(fp, t, real, imaginary);
    root_in_fp(fp, d, t);
    fp.select(d, real, d, fp.is_zero(imaginary));  // where d = -a0 would give t = 0
    fp.add(real, real, d);
    fp.add(t, real, real);
    pow_of_shifted_modulus(fp, scale, t, 2);  // t^((p - 3) / 4)
    fp.mul(real, real, scale);
    fp.mul(imaginary, imaginary, scale);

    fp.sqr(scale, scale);
    fp.mul(t, t, scale);
    const Mask turned = ~fp.equal(t, fp.one());
    fp.swap_if(real, imaginary, turned);
    fp.negate(t, imaginary);
    fp.select(imaginary, t, imaginary, turned);
    fp2.join(r, real, imaginary);
}

Mask is_odd(const Field& f, const Limb* a) {
    const std::size_t n = f.modulus().size();
    ISOFORGE_STACK_SCRATCH(scratch, f.residue_limbs());
    Limb* const residues = scratch.take(f.residue_limbs());
    f.to_residues(residues, a);
    const Limb imaginary_parity = f.degree() == 2 ? residues[n] & limbs_are_zero(residues, n) : 0;
    return mask_of_bit((residues[0] | imaginary_parity) & 1);
}

}  // namespace

// The least non-square of a prime is below 2 ln(p)^2 on the Riemann hypothesis, and tiny in practice. The cap
// only ends the search on a square that a caller vouched for as a prime.
std::uint32_t least_non_square(std::span<const Limb> p) {
    constexpr std::uint32_t cap = 1U << 20;
    std::uint32_t candidate = 2;
    while (candidate < cap && jacobi_vartime(candidate, p) == 1) ++candidate;
    return candidate;
}

// An element of Fp2 is a square exactly when its norm is one in Fp.
Mask Field::is_square(const Limb* a) const {
    const Field& fp = base();
    ISOFORGE_STACK_SCRATCH(scratch, 3 * fp.limbs() + fp.residue_limbs());
    const auto [t, real, imaginary] = scratch.take<3>(fp.limbs());
    if (degree_ == 2) {
        split(real, imaginary, a);
        norm_of(fp, t, real, imaginary);
    } else {
        copy(t, a);
    }
    Limb* const residue = scratch.take(fp.residue_limbs());
    fp.to_residues(residue, t);
    return is_square_modulo(residue, modulus());
}

Mask Field::sqrt(Limb* r, const Limb* a) const {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * limbs_);
    const auto [root, t] = scratch.take<2>(limbs_);
    (degree_ == 1 ? root_in_fp : root_in_fp2)(*this, root, a);
    negate(t, root);
    select(root, t, root, is_odd(*this, root));
    sqr(t, root);
    const Mask found = equal(t, a);
    select(r, root, zero(), found);
    return found;
}

}  // namespace isoforge::core
