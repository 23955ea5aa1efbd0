// The operations that are the same in every representation, but for powers and roots.
#include "host/library/field/field.hpp"

#include "host/library/integer/inverse.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

void add_then_sub(const Field& f, Limb* sum, Limb* difference, const Limb* a, const Limb* b) {
    ISOFORGE_STACK_SCRATCH(scratch, f.limbs());
    Limb* const t = scratch.take(f.limbs());
    f.add(t, a, b);
    f.sub(difference, a, b);
    f.copy(sum, t);
}

void mul_then_add(const Field& f, Limb* w, const Limb* a, const Limb* b) {
    ISOFORGE_STACK_SCRATCH(scratch, f.wide_limbs());
    Limb* const product = scratch.take(f.wide_limbs());
    f.mul_wide(product, a, b);
    f.add_wide(w, w, product);
}

void mul_then_reduce(const Field& f, Limb* r, const Limb* a, const Limb* b) {
    ISOFORGE_STACK_SCRATCH(scratch, f.wide_limbs());
    Limb* const product = scratch.take(f.wide_limbs());
    f.mul_wide(product, a, b);
    f.reduce(r, product);
}

void sqr_then_reduce(const Field& f, Limb* r, const Limb* a) {
    ISOFORGE_STACK_SCRATCH(scratch, f.wide_limbs());
    Limb* const square = scratch.take(f.wide_limbs());
    f.sqr_wide(square, a);
    f.reduce(r, square);
}

void invert_in_fp(const Field& fp, Limb* r, const Limb* a) {
    ISOFORGE_STACK_SCRATCH(scratch, fp.residue_limbs());
    Limb* const residue = scratch.take(fp.residue_limbs());
    fp.to_residues(residue, a);
    invert_modulo(residue, residue, fp.modulus());
    fp.from_residues(r, residue);
}

// 1/a = conj(a) / N(a), and the norm is in Fp.
void invert_in_fp2(const Field& fp2, Limb* r, const Limb* a) {
    const Field& fp = fp2.base();
    ISOFORGE_STACK_SCRATCH(scratch, 4 * fp.limbs());
    const auto [real, imaginary, norm, t] = scratch.take<4>(fp.limbs());
    fp2.split(real, imaginary, a);
    fp.sqr(norm, real);
    fp.sqr(t, imaginary);
    fp.add(norm, norm, t);
    invert_in_fp(fp, t, norm);
    fp.mul(real, real, t);
    fp.negate(t, t);
    fp.mul(imaginary, imaginary, t);
    fp2.join(r, real, imaginary);
}

}  // namespace

Kernels Kernels::completed_by(const Kernels& other) const {
    Kernels all = *this;
    const auto complete = [&](auto... kernel) {
        ((all.*kernel = all.*kernel ? all.*kernel : other.*kernel), ...);
    };
    complete(&Kernels::add, &Kernels::sub, &Kernels::add_sub, &Kernels::mul, &Kernels::sqr,
             &Kernels::mul_small, &Kernels::mul_wide, &Kernels::sqr_wide, &Kernels::mul_add_wide,
             &Kernels::add_wide, &Kernels::sub_wide, &Kernels::reduce);
    return all;
}

Field::Field(std::span<const Limb> modulus, unsigned degree, std::size_t limbs, std::size_t wide_limbs)
    : limbs_(limbs),
      wide_limbs_(wide_limbs),
      degree_(degree),
      modulus_(modulus.begin(), modulus.end()),
      zero_(limbs),
      one_(limbs) {}

// A table may leave out the kernels that only fuse others.
void Field::set_kernels(const Kernels& kernels, bool is_generated) {
    kernels_ = kernels.completed_by({.add_sub = add_then_sub,
                                     .mul = mul_then_reduce,
                                     .sqr = sqr_then_reduce,
                                     .mul_add_wide = mul_then_add});
    is_generated_ = is_generated;
}

void Field::compute_one() {
    std::vector<Limb> residues(residue_limbs());
    residues.at(0) = 1;
    from_residues(one_.data(), residues.data());
}

Mask Field::equal(const Limb* a, const Limb* b) const {
    ISOFORGE_STACK_SCRATCH(scratch, limbs_);
    Limb* const difference = scratch.take(limbs_);
    sub(difference, a, b);
    return is_zero(difference);
}

Mask Field::invert(Limb* r, const Limb* a) const {
    const Mask nonzero = ~is_zero(a);
    (degree_ == 1 ? invert_in_fp : invert_in_fp2)(*this, r, a);
    return nonzero;
}

// Montgomery's trick, with each zero counted as one. r[i] first holds the product of the factors before a[i].
void Field::invert_many(Limb* r, const Limb* a, std::size_t count) const {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * limbs_);
    const auto [product, factor] = scratch.take<2>(limbs_);
    copy(product, one());
    for (std::size_t at = 0; at < count * limbs_; at += limbs_) {
        copy(r + at, product);
        select(factor, one(), a + at, is_zero(a + at));
        mul(product, product, factor);
    }
    invert(product, product);
    for (std::size_t at = count * limbs_; at > 0;) {
        at -= limbs_;
        const Mask skipped = is_zero(a + at);
        mul(r + at, r + at, product);
        select(r + at, zero(), r + at, skipped);
        select(factor, one(), a + at, skipped);
        mul(product, product, factor);
    }
}

void Field::split(Limb* real, Limb* imaginary, const Limb* a) const {
    ISOFORGE_STACK_SCRATCH(scratch, residue_limbs());
    Limb* const residues = scratch.take(residue_limbs());
    to_residues(residues, a);
    base().from_residues(real, residues);
    base().from_residues(imaginary, residues + modulus_.size());
}

void Field::join(Limb* r, const Limb* real, const Limb* imaginary) const {
    ISOFORGE_STACK_SCRATCH(scratch, residue_limbs());
    Limb* const residues = scratch.take(residue_limbs());
    base().to_residues(residues, real);
    base().to_residues(residues + modulus_.size(), imaginary);
    from_residues(r, residues);
}

Mask Field::decode(Limb* r, const std::uint8_t* bytes) const {
    const std::size_t n = modulus_.size();
    const std::size_t length = encoded_size() / degree_;
    ISOFORGE_STACK_SCRATCH(scratch, residue_limbs() + n);
    Limb* const residues = scratch.take(residue_limbs());
    Limb* const difference = scratch.take(n);
    Mask valid = ~Mask{0};
    for (std::size_t part = 0; part < degree_; ++part) {
        limbs_from_bytes({residues + part * n, n}, {bytes + part * length, length});
        valid &= mask_of_bit(sub_limbs(difference, residues + part * n, modulus_.data(), n));
    }
    for (std::size_t i = 0; i < residue_limbs(); ++i) residues[i] &= valid;
    from_residues(r, residues);
    return valid;
}

void Field::encode(std::uint8_t* bytes, const Limb* a) const {
    const std::size_t length = encoded_size() / degree_;
    ISOFORGE_STACK_SCRATCH(scratch, residue_limbs());
    Limb* const residues = scratch.take(residue_limbs());
    to_residues(residues, a);
    for (std::size_t part = 0; part < degree_; ++part) {
        limbs_to_bytes({bytes + part * length, length}, residues + part * modulus_.size());
    }
}

}  // namespace isoforge::core
