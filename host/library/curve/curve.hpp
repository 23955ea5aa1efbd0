// Montgomery curves and their x-only points over a Field. Each is stored as the two elements of its view, in
// a row. Everything here works on the quadratic twist too, takes its temporaries from the call stack, and
// lets an output be one of the inputs.
#pragma once

#include <isoforge/curve.h>

#include <span>

#include "host/library/curve/formulas.hpp"
#include "host/library/field/field.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

using PrimePower = isoforge_prime_power;

// The size of a point, and of a curve.
inline std::size_t point_limbs(const Field& f) { return 2 * f.limbs(); }

template <class Word>
PointView<Word> point_at(const Field& f, Word* limbs) {
    return view_at<PointView>(f, limbs);
}
template <class Word>
EdwardsView<Word> edwards_at(const Field& f, Word* limbs) {
    return view_at<EdwardsView>(f, limbs);
}
template <class Word>
CurveView<Word> curve_at(const Field& f, Word* limbs) {
    return view_at<CurveView>(f, limbs);
}

inline void copy_point(const Field& f, Limb* r, const Limb* p) {
    ISOFORGE_CHECK(are_same_or_disjoint<Limb>(r, p, point_limbs(f)));
    if (r != p) std::copy_n(p, point_limbs(f), r);
}

inline void set_point(const Field& f, Limb* r, const Limb* x) {
    f.copy(point_at(f, r).x, x);
    f.set_one(point_at(f, r).z);
}

inline void set_infinity(const Field& f, Limb* r) { set_infinity(f, point_at(f, r)); }
inline Mask is_infinity(const Field& f, const Limb* p) { return f.is_zero(point_at(f, p).z); }

// x = X / Z. Returns whether the point is finite; if not, x is zero.
Mask affine_x(const Field& f, Limb* x, const Limb* p);
// Scales a finite point or a curve to Scale::affine.
void make_affine(const Field& f, Limb* r, const Limb* p);
Mask points_equal(const Field& f, const Limb* p, const Limb* q);

// The curve of the coefficient A. Returns whether it is nonsingular.
Mask set_curve(const Field& f, Limb* curve, const Limb* a);
// The curve on which `difference` is P - Q. Returns whether there is one, and it is nonsingular.
Mask curve_through(const Field& f, Limb* curve, const Limb* p, const Limb* q, const Limb* difference);
void coefficient(const Field& f, Limb* a, const Limb* curve);
void j_invariant(const Field& f, Limb* j, const Limb* curve);
// The same for y^2 = x^3 + A x^2 + c x.
void j_invariant(const Field& f, Limb* j, const Limb* curve, const Limb* linear_coefficient);
// From (A + 2C : 4C) to (A : C).
void to_ratio(const Field& f, Limb* a, Limb* c, CurveView<const Limb> curve);

// Whether y lies in the field. Points of order 1 and 2 are on the curve and on its twist.
Mask is_on_curve(const Field& f, const Limb* p, const Limb* curve);
// The y that Field::sqrt() picks. Returns whether there is one; if not, y is zero.
Mask lift(const Field& f, Limb* y, const Limb* p, const Limb* curve);
// One of P + Q and P - Q, for distinct x. Returns whether it lies in the field.
Mask sum_or_difference(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* curve);

// Carries an array of points along an isomorphism of the x-lines. Returns whether the field has one.
bool map_isomorphic_vartime(const Field& f, Limb* images, const Limb* points, std::size_t count,
                            const Limb* from, const Limb* to);

// A little-endian scalar. Only `bits` steers a ladder.
struct Scalar {
    const std::uint8_t* bytes;
    std::size_t bits;

    [[nodiscard]] Mask bit(std::size_t index) const { return mask_of_bit(bytes[index / 8] >> index % 8 & 1); }
    [[nodiscard]] Mask flip(std::size_t index) const {
        return (index < bits ? bit(index) : 0) ^ (index > 0 ? bit(index - 1) : 0);
    }
};

// A public integer, written into as many limbs of `room`.
inline Scalar scalar_of(Limb* room, std::span<const Limb> k) {
    auto* const bytes = reinterpret_cast<std::uint8_t*>(room);
    limbs_to_bytes({bytes, k.size_bytes()}, k.data());
    return {bytes, bit_length_vartime(k)};
}

void double_point(const Field& f, Limb* r, const Limb* p, const Limb* curve);
void add_points(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference);

// r = [k]P, for every point.
void ladder(const Field& f, Limb* r, const Limb* p, Scalar k, const Limb* curve);
// The same for a public k, in a time that does not depend on P, which must not be infinity or (0, 0).
void multiply_by_public(const Field& f, Limb* r, const Limb* p, std::uint64_t k, const Limb* curve);
// r = P + [k]Q, right to left. No P + [m]Q may be infinity or (0, 0), and none is if P and Q are a basis of
// an order above 2.
void ladder3(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference, Scalar k,
             const Limb* curve);
// r = [a]P + [b]Q, for scalars of one length. None of P, Q, P + Q and P - Q may be infinity or (0, 0).
void ladder2d(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference, Scalar a,
              Scalar b, const Limb* curve);

// A differential addition chain for 3 <= k <= ISOFORGE_MAX_CHAIN_SCALAR. It needs about 9 products a bit,
// where a ladder needs 12, but gives (0 : 0) if it meets a difference that is infinity or (0, 0).
std::uint64_t find_addition_chain(std::uint32_t k);
void multiply_by_chain(const Field& f, Limb* r, const Limb* p, std::uint64_t chain, const Limb* curve);

// Whether the order of P is exactly the product of these powers of distinct primes.
bool has_order_vartime(const Field& f, const Limb* p, std::span<const PrimePower> order, const Limb* curve);

// The exponent of each of those primes in the order of P. Returns whether the order divides their product.
bool find_order_vartime(const Field& f, std::uint32_t* exponents, const Limb* p,
                        std::span<const PrimePower> multiple, const Limb* curve);
// A group has at most (sqrt(q) + 1)^2 points. Refusing a far larger order bounds the time of a check.
bool could_be_an_order(const Field& f, std::span<const PrimePower> order);

// p + 1, which kills every point of a supersingular curve, in one limb more than p has.
std::span<Limb> group_exponent(const Field& f, Limb* limbs);
bool is_supersingular_vartime(const Field& f, const Limb* curve);

// Advances `seed`. Returns false if a part came out at p or above.
bool sample_element_vartime(const Field& f, Limb* x, std::uint64_t& seed);
// The next point of a reproducible sequence, which advances `seed`. Returns false if it finds none, as on
// some curves over the very smallest fields.
bool sample_point_vartime(const Field& f, Limb* r, const Limb* curve, bool on_twist, std::uint64_t& seed);

// [cofactor] times the first of those points that then has this order. Returns false if it finds none.
bool point_of_order_vartime(const Field& f, Limb* r, std::span<const PrimePower> order, Scalar cofactor,
                            const Limb* curve, bool on_twist, std::uint64_t& seed);

// P, Q and P - Q in a row: a basis of the torsion of this order, from [cofactor] times sampled points. If the
// order is even, Q lies above (0, 0). Returns false if it finds none.
bool torsion_basis_vartime(const Field& f, Limb* basis, std::span<const PrimePower> order, Scalar cofactor,
                           const Limb* curve, bool on_twist, std::uint64_t& seed);

// By trial division.
bool is_small_prime(std::uint32_t n);

}  // namespace isoforge::core

// Declares `count` temporaries of the field f on the call stack, as ISOFORGE_STACK_SCRATCH does.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator
#define ISOFORGE_STACK_TEMPORARIES(name, f, count)                 \
    ISOFORGE_STACK_SCRATCH(name##_scratch, (count) * (f).limbs()); \
    const auto name = name##_scratch.take<(count)>((f).limbs())
// NOLINTEND(bugprone-macro-parentheses)
