// Pairings of any order, by Miller's loop.
#include <isoforge/error.hpp>
#include <optional>

#include "host/library/curve/two_torsion.hpp"
#include "host/library/pairing/pairing.hpp"

namespace isoforge::core {
namespace {

// Miller's monic function of P, at a finite point Q. Where one of its lines vanishes, Q is a multiple of P.
// The line then counts with its leading coefficient in x - xQ, or in y if yQ is zero. That changes no Tate
// pairing, so no second point is needed to move Q away.
class MillerFunction {
public:
    MillerFunction(const Field& field, const Limb* q, const Limb* curve)
        : f_(field), curve_(curve), memory_(elements * field.limbs()) {
        affine_xy(f_, x(), y(), q);
        to_ratio(f_, ratio(), curve_at(f_, curve));
    }

    // Throws Error unless the order kills P.
    void evaluate(Limb* r, const Limb* p, std::span<const Limb> order) {
        ISOFORGE_STACK_SCRATCH(scratch, full_point_limbs(f_));
        Limb* const multiple = scratch.take(full_point_limbs(f_));
        copy_full_point(f_, multiple, p);
        f_.set_one(above());
        f_.set_one(below());
        for (std::size_t i = bit_length_vartime(order) - 1; i-- > 0;) {
            f_.sqr(above(), above());
            f_.sqr(below(), below());
            add(multiple, multiple);
            if (bit_of(order.data(), i) != 0) add(multiple, p);
        }
        if (is_full_infinity(f_, multiple) == 0) throw Error(ISOFORGE_WRONG_ORDER);
        f_.invert(below(), below());
        f_.mul(r, above(), below());
    }

    [[nodiscard]] bool met_a_zero() const { return met_a_zero_; }

private:
    static constexpr std::size_t elements = 6;
    Limb* element(std::size_t index) { return memory_.data() + index * f_.limbs(); }
    Limb* x() { return element(0); }
    Limb* y() { return element(1); }
    Limb* above() { return element(2); }
    Limb* below() { return element(3); }
    RatioView<Limb> ratio() { return {element(4), element(5)}; }

    // T += U, and the value gains the line through the two over the vertical through their sum.
    void add(Limb* t, const Limb* u) {
        ISOFORGE_STACK_SCRATCH(scratch, full_point_limbs(f_));
        Limb* const sum = scratch.take(full_point_limbs(f_));
        add_full_points(f_, sum, t, u, curve_);
        if ((is_full_infinity(f_, t) | is_full_infinity(f_, u)) == 0) {
            if (is_full_infinity(f_, sum) != 0) {
                multiply_by_vertical(above(), below(), t);
            } else {
                multiply_by_line(t, u, sum);
                multiply_by_vertical(below(), above(), sum);
            }
        }
        copy_full_point(f_, t, sum);
    }

    void multiply_by_vertical(Limb* numerator, Limb* denominator, const Limb* through) {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 3);
        const auto [value, rise, run] = t;
        const FullPointView point = full_point_at(f_, through);
        f_.mul(value, x(), point.z);
        f_.sub(value, value, point.x);
        if (f_.is_zero(value) == 0) {
            f_.mul(numerator, numerator, value);
            f_.mul(denominator, denominator, point.z);
            return;
        }
        met_a_zero_ = true;
        if (f_.is_zero(y()) == 0) return;
        // x - xQ = y^2 / (3 xQ^2 + 2 A xQ + 1) + …, and that is the rise of the tangent, over C.
        tangent_slope(f_, rise, run, {x(), y(), f_.one()}, ratio(), {value});
        f_.mul(numerator, numerator, ratio().c);
        f_.mul(denominator, denominator, rise);
    }

    void multiply_by_line(const Limb* first, const Limb* second, const Limb* sum) {
        ISOFORGE_STACK_TEMPORARIES(t, f_, 4);
        const auto [rise, run, u, v] = t;
        const FullPointView p = full_point_at(f_, first);
        const FullPointView q = full_point_at(f_, second);
        if (first == second || full_points_equal(f_, first, second) != 0) {
            tangent_slope(f_, rise, run, p, ratio(), {u});
        } else {
            cross(rise, q.y, p.z, p.y, q.z, u);
            cross(run, q.x, p.z, p.x, q.z, u);
        }
        f_.mul(u, y(), p.z);
        f_.sub(u, u, p.y);
        f_.mul(v, x(), p.z);
        f_.sub(v, v, p.x);
        cross(u, u, run, v, rise, v);
        if (f_.is_zero(u) == 0) {
            f_.mul(above(), above(), u);
            f_.mul(run, run, p.z);
            f_.mul(below(), below(), run);
            return;
        }
        met_a_zero_ = true;
        if (f_.is_zero(y()) != 0) return;
        // The line times its mirror image, which is 2 yQ here, is the product of three verticals.
        for (const Limb* point : {first, second, sum}) multiply_by_vertical(above(), below(), point);
        f_.add(u, y(), y());
        f_.mul(below(), below(), u);
    }

    // r = a b - c d.
    void cross(Limb* r, const Limb* a, const Limb* b, const Limb* c, const Limb* d, Limb* spare) const {
        f_.mul(spare, c, d);
        f_.mul(r, a, b);
        f_.sub(r, r, spare);
    }

    const Field& f_;
    const Limb* curve_;
    SecretLimbs memory_;
    bool met_a_zero_ = false;
};

// a / b, or nothing if that leaves a remainder. It goes a bit at a time, which is little beside a pairing.
std::optional<std::vector<Limb>> exact_quotient(std::span<const Limb> a, std::span<const Limb> b) {
    const std::vector<Limb> divisor = shifted_left(b, 0, b.size() + 1);
    std::vector<Limb> quotient(a.size());
    std::vector<Limb> rest(divisor.size());
    std::vector<Limb> less(divisor.size());
    for (std::size_t i = bit_length_vartime(a); i-- > 0;) {
        add_limbs(rest.data(), rest.data(), rest.data(), rest.size());
        rest[0] |= bit_of(a.data(), i);
        if (sub_limbs(less.data(), rest.data(), divisor.data(), rest.size()) != 0) continue;
        rest.swap(less);
        quotient[i / limb_bits] |= Limb{1} << i % limb_bits;
    }
    return bit_length_vartime(rest) == 0 ? std::optional(quotient) : std::nullopt;
}

void check_arguments(const Field& f, const Limb* p, const Limb* q, std::span<const Limb> order,
                     const Limb* curve) {
    const std::size_t bits = bit_length_vartime(order);
    if (bits == 0 || bits > f.degree() * f.modulus_bits() + 1) throw Error(ISOFORGE_INVALID_ORDER);
    if ((is_full_point_on_curve(f, p, curve) & is_full_point_on_curve(f, q, curve)) == 0)
        throw Error(ISOFORGE_NOT_ON_CURVE);
}

// Returns whether the x-only method applied.
bool tries_x_only(decltype(weil_x) pairing, const Field& f, Limb* r, const Limb* p, const Limb* q,
                  std::span<const Limb> order, const Limb* curve) {
    const auto e = static_cast<std::uint32_t>(trailing_zeros_vartime(order));
    if (e + 1 != bit_length_vartime(order) || !has_two_torsion(f, e)) return false;
    ISOFORGE_STACK_SCRATCH(scratch, 3 * point_limbs(f));
    Limb* const points = scratch.take(3 * point_limbs(f));
    project_basis(f, points, p, q, curve);
    return pairing(f, r, points, e, curve) == ISOFORGE_OK;
}

// f_P(Q), which is 1 at infinity. Returns whether Q showed itself to be a multiple of P.
bool evaluate_miller(const Field& f, Limb* r, const Limb* p, const Limb* q, std::span<const Limb> order,
                     const Limb* curve) {
    MillerFunction function(f, is_full_infinity(f, q) != 0 ? p : q, curve);
    function.evaluate(r, p, order);
    if (is_full_infinity(f, q) != 0) f.set_one(r);
    return function.met_a_zero() || is_full_infinity(f, q) != 0;
}

}  // namespace

void weil_vartime(const Field& f, Limb* r, const Limb* p, const Limb* q, std::span<const Limb> order,
                  const Limb* curve) {
    check_arguments(f, p, q, order, curve);
    if (tries_x_only(weil_x, f, r, p, q, order, curve)) return;
    ISOFORGE_STACK_TEMPORARIES(t, f, 1);
    const bool is_q_dependent = evaluate_miller(f, r, p, q, order, curve);
    const bool is_p_dependent = evaluate_miller(f, t[0], q, p, order, curve);
    if (is_q_dependent || is_p_dependent) return f.set_one(r);
    f.invert(t[0], t[0]);
    f.mul(r, r, t[0]);
    if (order[0] % 2 != 0) f.negate(r, r);
}

void tate_vartime(const Field& f, Limb* r, const Limb* p, const Limb* q, std::span<const Limb> order,
                  const Limb* curve) {
    check_arguments(f, p, q, order, curve);
    if (tries_x_only(tate_x, f, r, p, q, order, curve)) return;
    const std::span<const Limb> prime = f.modulus();
    std::vector<Limb> units = shifted_left(prime, 0, 2 * prime.size());
    if (f.degree() == 2) square_limbs(units.data(), prime.data(), prime.size());
    --units[0];
    const std::optional<std::vector<Limb>> exponent = exact_quotient(units, order);
    if (!exponent) throw Error(ISOFORGE_NO_ROOTS_OF_UNITY);
    evaluate_miller(f, r, p, q, order, curve);
    f.pow_vartime(r, r, *exponent);
}

}  // namespace isoforge::core
