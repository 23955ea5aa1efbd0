// Pairings of order 2^e by a ladder that never rescales its points (Pope, Reijnders, Robert, Sferlazza and
// Smith, "Simpler and Faster Pairings from the Montgomery Ladder").
#include "host/library/curve/boundary.hpp"
#include "host/library/curve/two_torsion.hpp"
#include "host/library/pairing/pairing.hpp"

namespace isoforge::core {
namespace {

// The affine values that the ladders start from, in the order of P, Q, P - Q and the curve.
template <class Word>
struct CubicalView {
    static constexpr std::size_t elements = 6;
    Word* p;
    Word* q;
    Word* difference;
    Word* a24;
    Word* over_p;
    Word* over_q;
};

// With one inversion. Returns whether the three are finite, and the third is P - Q or P + Q.
Mask make_cubical(const Field& f, CubicalView<Limb> r, const Limb* points, const Limb* curve) {
    const std::size_t n = f.limbs();
    ISOFORGE_STACK_SCRATCH(scratch, 12 * n);
    const auto [denominators, inverses] = scratch.take<2>(6 * n);
    const Row given = row_at<PointView>(f, points);
    const auto [a24, c24] = curve_at(f, curve);
    const std::array above{given[0].x, given[1].x, given[2].x, a24, given[0].z, given[1].z};
    const std::array below{given[0].z, given[1].z, given[2].z, c24, given[0].x, given[1].x};
    const std::array values{r.p, r.q, r.difference, r.a24, r.over_p, r.over_q};
    for (std::size_t i = 0; i < 6; ++i) f.copy(denominators + i * n, below[i]);
    f.invert_many(inverses, denominators, 6);
    for (std::size_t i = 0; i < 6; ++i) f.mul(values[i], above[i], inverses + i * n);

    // gap x^2 - 2 middle x + (xP xQ - 1)^2 = 0.
    const auto [middle, gap, unit, a, u, v] =
        make_view<Room<Limb, 6>>([&, at = inverses](std::size_t i) { return at + i * n; });
    f.add(a, r.a24, r.a24);
    f.sub(a, a, f.one());
    f.add(a, a, a);
    biquadratic(f, middle, gap, unit, {r.p, f.one()}, {r.q, f.one()}, {a, f.one()}, {u, v});
    f.mul(gap, gap, r.difference);
    f.add(middle, middle, middle);
    f.sub(middle, middle, gap);
    f.mul(middle, middle, r.difference);
    f.mul(u, r.p, r.q);
    f.sub(u, u, f.one());
    f.sqr(u, u);
    return f.equal(middle, u) & ~(f.is_zero(given[0].z) | f.is_zero(given[1].z) | f.is_zero(given[2].z));
}

// L(P, -Q) as the fraction (X : Z), up to a power of 4. It is the monodromy between -Q and [2^e]P - Q, found
// from half way. 6M + 4S a bit. Returns whether P has order 2^e.
Mask find_level(const Field& f, PointView<Limb> level, const Limb* p, const Limb* over_q,
                const CubicalView<Limb>& start, std::uint32_t e) {
    ISOFORGE_STACK_TEMPORARIES(t, f, 6);
    const auto [multiple, sum, rest] = carve<PointView, PointView>(t);
    const CurveView<const Limb> curve{start.a24, f.one()};
    copy(f, multiple, {p, f.one()});
    copy(f, sum, {start.difference, f.one()});
    for (std::uint32_t i = 1; i < e; ++i) {
        const auto edwards = edwards_in(f, multiple, multiple);
        f.add_sub(sum.x, sum.z, sum.x, sum.z);
        f.mul(sum.x, sum.x, edwards.difference);
        f.mul(sum.z, sum.z, edwards.sum);
        f.add_sub(sum.x, sum.z, sum.x, sum.z);
        f.sqr(sum.x, sum.x);
        f.sqr(sum.z, sum.z);
        f.mul(sum.x, sum.x, over_q);
        xdbl_edwards(f, multiple, edwards, curve, rest, Scale::affine);
    }
    const auto [a, b] = multiple;
    const auto [u, v] = rest;
    f.mul(u, b, sum.x);
    f.mul(v, a, sum.z);
    f.sub(level.x, u, v);
    f.add_sub(u, v, a, b);
    f.mul(level.z, u, v);
    select(f, level, {sum.x, b}, level, f.is_zero(a));
    xdbl(f, sum, multiple, curve, rest, Scale::affine);
    return ~f.is_zero(b) & f.is_zero(sum.z);
}

isoforge_status status_of_pairing(Mask has_order, Mask fits) {
    return static_cast<isoforge_status>(status_unless(has_order, ISOFORGE_WRONG_ORDER) |
                                        status_unless(fits | ~has_order, ISOFORGE_NOT_A_BASIS));
}

}  // namespace

isoforge_status weil_x(const Field& f, Limb* r, const Limb* points, std::uint32_t e, const Limb* curve) {
    if (!has_two_torsion(f, e)) return ISOFORGE_INVALID_ORDER;
    ISOFORGE_STACK_TEMPORARIES(t, f, 10);
    const auto [start, of_p, of_q, rest] = carve<CubicalView, PointView, PointView>(t);
    const Mask fits = make_cubical(f, start, points, curve);
    const Mask has_order = find_level(f, of_p, start.p, start.over_q, start, e) &
                           find_level(f, of_q, start.q, start.over_p, start, e) & ~is_infinity(f, points) &
                           ~is_infinity(f, points + point_limbs(f));
    f.mul(of_p.x, of_p.x, of_q.z);
    f.mul(of_p.z, of_p.z, of_q.x);
    f.invert(r, of_p.x);
    f.mul(r, r, of_p.z);
    return status_of_pairing(has_order, fits);
}

// The power p - 1 is conj(L) / L, which removes every factor from Fp. Here it is inverted, for the sign of Q.
isoforge_status tate_x(const Field& f, Limb* r, const Limb* points, std::uint32_t e, const Limb* curve) {
    if (!has_two_torsion(f, e)) return ISOFORGE_INVALID_ORDER;
    ISOFORGE_STACK_SCRATCH(scratch, 8 * f.limbs() + f.modulus().size() + 1);
    const auto [start, level, rest] = carve<CubicalView, PointView>(scratch.take<8>(f.limbs()));
    const Mask fits = make_cubical(f, start, points, curve) & ~f.is_zero(start.q);
    const Mask has_order = find_level(f, level, start.p, start.over_q, start, e) & ~is_infinity(f, points);
    f.conjugate(level.z, level.z);
    f.mul(level.x, level.x, level.z);
    f.conjugate(level.z, level.x);
    f.invert(level.z, level.z);
    f.mul(level.x, level.x, level.z);
    const std::span<Limb> cofactor = group_exponent(f, scratch.take(f.modulus().size() + 1));
    shift_limbs_right(cofactor, cofactor, e);
    f.pow_vartime(r, level.x, cofactor);
    return status_of_pairing(has_order, fits);
}

}  // namespace isoforge::core
