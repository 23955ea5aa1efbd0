// A finite field as a table of kernels. Everything above it is compiled once, for every prime and
// representation. make_field.hpp builds one.
#pragma once

#include <isoforge/field.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "host/library/integer/check.hpp"
#include "host/library/integer/limbs.hpp"

// The C handle is the empty base of the field, so that a call through the C interface is one jump.
struct isoforge_field {};

// The core has a namespace of its own because isoforge::Field and its like are the public C++ classes.
namespace isoforge::core {

class Field;

// The operations that are worth generating code for. Field describes each of them.
struct Kernels {
    using Unary = void (*)(const Field&, Limb* r, const Limb* a);
    using Binary = void (*)(const Field&, Limb* r, const Limb* a, const Limb* b);
    using Joint = void (*)(const Field&, Limb* sum, Limb* difference, const Limb* a, const Limb* b);
    using Scaling = void (*)(const Field&, Limb* r, const Limb* a, Limb factor);

    Binary add = nullptr;
    Binary sub = nullptr;
    Joint add_sub = nullptr;
    Binary mul = nullptr;
    Unary sqr = nullptr;
    Scaling mul_small = nullptr;
    Binary mul_wide = nullptr;
    Unary sqr_wide = nullptr;
    Binary mul_add_wide = nullptr;
    Binary add_wide = nullptr;
    Binary sub_wide = nullptr;
    Unary reduce = nullptr;

    // This table, with each null kernel taken from another.
    [[nodiscard]] Kernels completed_by(const Kernels& other) const;
};

// Fp or Fp2. An element is limbs() limbs of the caller's, and a wide value wide_limbs(). Their layout belongs
// to the representation, except that zero limbs mean zero. A value may have several forms: compare with
// equal(). A field is immutable, so threads share it.
//
// Nothing here allocates, throws or takes a time that depends on an element or a mask. An output may be
// exactly one of the inputs of its own kind, unless its comment says otherwise.
class Field : public isoforge_field {
public:
    // For the formulas, to which a field is one Arithmetic among others.
    using Word = Limb;
    using Condition = Mask;

    Field(const Field&) = delete;
    Field& operator=(const Field&) = delete;
    virtual ~Field() = default;

    [[nodiscard]] unsigned degree() const { return degree_; }
    [[nodiscard]] std::size_t limbs() const { return limbs_; }
    [[nodiscard]] std::size_t wide_limbs() const { return wide_limbs_; }
    [[nodiscard]] std::span<const Limb> modulus() const { return modulus_; }
    [[nodiscard]] std::size_t modulus_bits() const { return bit_length_vartime(modulus_); }
    [[nodiscard]] bool is_generated() const { return is_generated_; }
    // Whether the layers above may use AVX-512 IFMA of their own accord. make_field() decides.
    [[nodiscard]] bool allows_ifma() const { return allows_ifma_; }
    void allow_ifma(bool is_allowed) { allows_ifma_ = is_allowed; }

    // Fp: the field itself, or the one under it.
    [[nodiscard]] virtual const Field& base() const { return *this; }

    [[nodiscard]] const Limb* zero() const { return zero_.data(); }
    [[nodiscard]] const Limb* one() const { return one_.data(); }
    void copy(Limb* r, const Limb* a) const { std::copy_n(a, limbs_, r); }
    void set_zero(Limb* r) const { std::fill_n(r, limbs_, 0); }
    void set_one(Limb* r) const { copy(r, one()); }
    void set_small(Limb* r, std::uint32_t value) const { mul_small(r, one(), value); }

    void add(Limb* r, const Limb* a, const Limb* b) const {
        check(r, a, b);
        kernels_.add(*this, r, a, b);
    }
    void sub(Limb* r, const Limb* a, const Limb* b) const {
        check(r, a, b);
        kernels_.sub(*this, r, a, b);
    }
    // a + b and a - b in one call. Either output may be either input.
    void add_sub(Limb* sum, Limb* difference, const Limb* a, const Limb* b) const {
        check(sum, a, b);
        check(difference, a, b);
        ISOFORGE_CHECK(are_disjoint(sum, limbs_, difference, limbs_));
        kernels_.add_sub(*this, sum, difference, a, b);
    }
    void negate(Limb* r, const Limb* a) const { sub(r, zero(), a); }
    void mul(Limb* r, const Limb* a, const Limb* b) const {
        check(r, a, b);
        kernels_.mul(*this, r, a, b);
    }
    void sqr(Limb* r, const Limb* a) const {
        check(r, a, a);
        kernels_.sqr(*this, r, a);
    }
    void mul_small(Limb* r, const Limb* a, std::uint32_t factor) const {
        check(r, a, a);
        kernels_.mul_small(*this, r, a, factor);
    }
    virtual void halve(Limb* r, const Limb* a) const = 0;
    virtual void conjugate(Limb* r, const Limb* a) const { copy(r, a); }

    // Lazy reduction. A wide value is signed, and may be a sum or difference of wide_capacity products in
    // every representation. It never overlaps an element.
    static constexpr std::size_t wide_capacity = ISOFORGE_WIDE_CAPACITY;
    void copy_wide(Limb* w, const Limb* a) const { std::copy_n(a, wide_limbs_, w); }
    void set_zero_wide(Limb* w) const { std::fill_n(w, wide_limbs_, 0); }
    void mul_wide(Limb* w, const Limb* a, const Limb* b) const {
        check_wide(w, a, b);
        kernels_.mul_wide(*this, w, a, b);
    }
    void sqr_wide(Limb* w, const Limb* a) const {
        check_wide(w, a, a);
        kernels_.sqr_wide(*this, w, a);
    }
    // w += a * b.
    void mul_add_wide(Limb* w, const Limb* a, const Limb* b) const {
        check_wide(w, a, b);
        kernels_.mul_add_wide(*this, w, a, b);
    }
    void add_wide(Limb* w, const Limb* a, const Limb* b) const { kernels_.add_wide(*this, w, a, b); }
    void sub_wide(Limb* w, const Limb* a, const Limb* b) const { kernels_.sub_wide(*this, w, a, b); }
    void reduce(Limb* r, const Limb* w) const { kernels_.reduce(*this, r, w); }

    // Whether these limbs are a form that the kernels take, as far as the representation can tell.
    [[nodiscard]] virtual bool is_in_range_vartime(const Limb* /*a*/) const { return true; }
    [[nodiscard]] virtual Mask is_zero(const Limb* a) const = 0;
    [[nodiscard]] Mask equal(const Limb* a, const Limb* b) const;
    // r = condition ? a : b.
    void select(Limb* r, const Limb* a, const Limb* b, Mask condition) const {
        select_limbs(r, a, b, limbs_, condition);
    }
    void swap_if(Limb* a, Limb* b, Mask condition) const { swap_limbs_if(a, b, limbs_, condition); }

    // The inverse of zero is zero. Returns whether a was nonzero.
    Mask invert(Limb* r, const Limb* a) const;
    // Arrays of `count` elements, for 1I + 3M each. Zeros give zero. r must not overlap a.
    void invert_many(Limb* r, const Limb* a, std::size_t count) const;

    // The first depends on the length of the exponent, and the second on its value. Neither depends on a.
    void pow(Limb* r, const Limb* a, std::span<const std::uint8_t> exponent) const;
    void pow_vartime(Limb* r, const Limb* a, std::span<const Limb> exponent) const;

    [[nodiscard]] Mask is_square(const Limb* a) const;
    // The root with an even real part, or an even imaginary part if that is zero. Returns whether a is a
    // square; if it is not, r is zero.
    Mask sqrt(Limb* r, const Limb* a) const;

    // Fp2 only: between an element and its two parts, which are elements of base(). Nothing may overlap.
    virtual void split(Limb* real, Limb* imaginary, const Limb* a) const;
    virtual void join(Limb* r, const Limb* real, const Limb* imaginary) const;

    // Plain residues below p: degree() integers of modulus().size() limbs, real part first. No overlap.
    [[nodiscard]] std::size_t residue_limbs() const { return degree_ * modulus_.size(); }
    virtual void from_residues(Limb* r, const Limb* residues) const = 0;
    virtual void to_residues(Limb* residues, const Limb* a) const = 0;

    // The same as little-endian bytes. Returns whether each part was below p; if not, r is zero.
    [[nodiscard]] std::size_t encoded_size() const { return degree_ * ((modulus_bits() + 7) / 8); }
    [[nodiscard]] Mask decode(Limb* r, const std::uint8_t* bytes) const;
    void encode(std::uint8_t* bytes, const Limb* a) const;

protected:
    Field(std::span<const Limb> modulus, unsigned degree, std::size_t limbs, std::size_t wide_limbs);

    // A representation calls these from its constructor; compute_one() once from_residues() works.
    void set_kernels(const Kernels& kernels, bool is_generated);
    void compute_one();

private:
    void check(const Limb* r, const Limb* a, const Limb* b) const {
        ISOFORGE_CHECK(are_same_or_disjoint(r, a, limbs_) && are_same_or_disjoint(r, b, limbs_));
        ISOFORGE_CHECK(is_in_range_vartime(a) && is_in_range_vartime(b));
    }
    void check_wide(const Limb* w, const Limb* a, const Limb* b) const {
        ISOFORGE_CHECK(are_disjoint(w, wide_limbs_, a, limbs_) && are_disjoint(w, wide_limbs_, b, limbs_));
        ISOFORGE_CHECK(is_in_range_vartime(a) && is_in_range_vartime(b));
    }

    Kernels kernels_;
    std::size_t limbs_;
    std::size_t wide_limbs_;
    unsigned degree_;
    bool is_generated_ = false;
    bool allows_ifma_ = false;
    std::vector<Limb> modulus_;
    std::vector<Limb> zero_;
    std::vector<Limb> one_;
};

}  // namespace isoforge::core
