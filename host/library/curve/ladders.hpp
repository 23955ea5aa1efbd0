// Scalar multiplication, for any arithmetic. In each, r may be one of the inputs.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "host/library/curve/formulas.hpp"

namespace isoforge::core {

// r = [k]P, for every point. `scale` is that of both the curve and P, unless P is infinity.
template <MaskedArithmetic A, ScalarsFor<A> Scalars>
ISOFORGE_FORMULA void xmul(const A& f, Out<PointView, A> r, In<PointView, A> p, const Scalars& k,
                           In<CurveView, A> curve, const Temporaries<A, 6>& t,
                           Scale scale = Scale::projective) {
    const auto [low, high, rest] = carve<PointView, PointView>(t);
    set_infinity(f, low);
    copy(f, high, p);
    for (const auto i : counted(f, k.bits)) {
        swap_if(f, low, high, k.flip(k.bits - i));
        xdbladd(f, low, high, p, curve, rest, scale, scale);
    }
    const typename A::Condition is_odd = k.flip(0);
    swap_if(f, low, high, is_odd);

    // Infinity and (0, 0) fail as differences. Their multiples go by the parity of k.
    set_infinity(f, high);
    select(f, high, p, high, is_odd);
    select(f, low, high, low, f.is_zero(p.x));
    select(f, r, high, low, f.is_zero(p.z));
}

// r = P + [k]Q, right to left (Faz-Hernández, López, Ochoa-Jiménez and Rodríguez-Henríquez, "A faster
// software implementation of the supersingular isogeny Diffie-Hellman key exchange protocol"). No P + [m]Q
// may be infinity or (0, 0). After i bits, `power` is [2^i]Q, `sum` is P + [k mod 2^i]Q, and `gap` is their
// difference, or the last two the other way round.
template <MaskedArithmetic A, ScalarsFor<A> Scalars>
ISOFORGE_FORMULA void xmul_add(const A& f, Out<PointView, A> r, In<PointView, A> p, In<PointView, A> q,
                               In<PointView, A> difference, const Scalars& k, In<CurveView, A> curve,
                               const Temporaries<A, 8>& t, Scale curve_scale = Scale::projective) {
    const auto [power, sum, gap, rest] = carve<PointView, PointView, PointView>(t);
    copy(f, power, q);
    copy(f, sum, p);
    copy(f, gap, difference);
    for (const auto i : counted(f, k.bits)) {
        swap_if(f, sum, gap, k.flip(i));
        xdbladd(f, power, gap, sum, curve, rest, Scale::projective, curve_scale);
    }
    select(f, r, gap, sum, k.flip(k.bits));
}

// r = [a]P + [b]Q, for scalars of one length. None of P, Q, P + Q and P - Q may be infinity or (0, 0).
// It is the Montgomery ladder on the four corners (a + {0, 1}) P + (b + {0, 1}) Q. The corner that the bits
// choose is swapped to the front, added to the other three, and doubled. Each turn exchanges the diagonals.
template <MaskedArithmetic A, ScalarsFor<A> Scalars>
ISOFORGE_FORMULA void xmul_two(const A& f, Out<PointView, A> r, In<PointView, A> p, In<PointView, A> q,
                               In<PointView, A> difference, const Scalars& a, const Scalars& b,
                               In<CurveView, A> curve, const Temporaries<A, 16>& t) {
    const auto [front, along_p, along_q, across, diagonal, other_diagonal, rest] =
        carve<PointView, PointView, PointView, PointView, PointView, PointView>(t);
    xadd(f, diagonal, p, q, difference, rest);
    copy(f, other_diagonal, difference);
    set_infinity(f, front);
    copy(f, along_p, p);
    copy(f, along_q, q);
    copy(f, across, diagonal);
    for (std::size_t i = a.bits;; --i) {
        const typename A::Condition a_turns = a.flip(i);
        const typename A::Condition b_turns = b.flip(i);
        swap_if(f, front, along_p, a_turns);
        swap_if(f, along_q, across, a_turns);
        swap_if(f, diagonal, other_diagonal, a_turns);
        swap_if(f, front, along_q, b_turns);
        swap_if(f, along_p, across, b_turns);
        swap_if(f, diagonal, other_diagonal, b_turns);
        if (i == 0) return copy(f, r, front);
        const auto chosen = edwards_in(f, front, front);
        xadd_edwards(f, along_p, chosen, edwards_in(f, along_p, along_p), p, rest);
        xadd_edwards(f, along_q, chosen, edwards_in(f, along_q, along_q), q, rest);
        xadd_edwards(f, across, chosen, edwards_in(f, across, across), diagonal, rest);
        xdbl_edwards(f, front, chosen, curve, rest);
    }
}

// r = [k]P for a public k > 0. P must not be infinity or (0, 0), unless k is a power of two.
template <Arithmetic A>
void xmul_public(const A& f, Out<PointView, A> r, In<PointView, A> p, std::uint64_t k, In<CurveView, A> curve,
                 const Temporaries<A, 8>& t) {
    const auto [low, high, rest] = carve<PointView, PointView>(t);
    const int doublings = std::countr_zero(k);
    k >>= doublings;
    copy(f, low, p);
    if (k > 1) {
        xdbl(f, high, p, curve, rest);
        for (std::uint64_t bit = std::bit_floor(k) / 2; bit > 1; bit /= 2) {
            const bool is_set = (k & bit) != 0;
            xdbladd(f, is_set ? high : low, is_set ? low : high, p, curve, rest);
        }
        xadd(f, low, low, high, p, rest);
    }
    for (int i = 0; i < doublings; ++i) xdbl(f, low, low, curve, rest);
    copy(f, r, low);
}

// r = [k]P by the differential addition chain that find_addition_chain(k) gives.
template <Arithmetic A>
ISOFORGE_FORMULA void xmul_by_chain(const A& f, Out<PointView, A> r, In<PointView, A> p, std::uint64_t chain,
                                    In<CurveView, A> curve, const Temporaries<A, 14>& t) {
    auto [a, b, gap, sum, a_edwards, b_edwards, rest] =
        carve<PointView, PointView, PointView, PointView, EdwardsView, EdwardsView>(t);
    copy(f, a, p);
    copy(f, gap, p);
    to_edwards(f, a_edwards, a);
    xdbl_edwards(f, b, a_edwards, curve, rest);
    for (;; chain >>= 1) {
        to_edwards(f, b_edwards, b);
        xadd_edwards(f, chain > 1 ? sum : r, a_edwards, b_edwards, gap, rest);
        if (chain <= 1) return;
        if ((chain & 1) == 0) {
            std::swap(a, b);
            std::swap(a_edwards, b_edwards);
        }
        std::swap(gap, b);
        std::swap(b, sum);
    }
}

}  // namespace isoforge::core
