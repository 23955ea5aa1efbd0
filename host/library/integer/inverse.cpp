// Bernstein and Yang, "Fast constant-time gcd computation and modular inversion". The division steps take
// (f, g) from (p, a) to (+-1, 0), while d and e keep f = d * a and g = e * a mod p.
#include "host/library/integer/inverse.hpp"

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

// Numbers here have digits of 62 bits, the top one signed, so that a batch of steps drops one whole digit.
constexpr int digit_bits = 62;
constexpr Limb digit_mask = (Limb{1} << digit_bits) - 1;

// (f, g) becomes (u f + v g, q f + r g) / 2^62. The absolute values in a row sum to at most 2^62.
struct Transition {
    Limb u, v, q, r;
};

SignedDoubleLimb times(Limb a, Limb b) {
    return SignedDoubleLimb{static_cast<std::int64_t>(a)} * static_cast<std::int64_t>(b);
}

// Their Theorem 11.2.
std::size_t division_steps_for(std::span<const Limb> p) { return (49 * bit_length_vartime(p) + 80) / 17; }

// 62 division steps, which the lowest digits of f and g decide. After each, it calls watch(old f, f, v).
template <class Watch>
Transition division_steps(Limb& delta, Limb f, Limb g, const Watch& watch) {
    Transition t{1, 0, 0, 1};
    for (int step = 0; step < digit_bits; ++step) {
        const Mask positive = mask_of_sign(-delta);
        const Mask odd = mask_of_bit(g & 1);
        const Mask exchange = positive & odd;
        // The second row gains or loses the first. Adding a difference back then exchanges the two.
        const auto combine = [&](Limb& first, Limb& second) {
            second += ((first ^ positive) - positive) & odd;
            first += second & exchange;
        };
        const Limb old_f = f;
        combine(f, g);
        combine(t.u, t.q);
        combine(t.v, t.r);
        delta = (delta ^ exchange) - exchange + 1;
        g >>= 1;
        t.u <<= 1;
        t.v <<= 1;
        watch(old_f, f, t.v);
    }
    return t;
}

// (x, y) = (u x + v y + kx p, q x + r y + ky p) / 2^62, which must be exact.
void apply(const Transition& t, Limb* x, Limb* y, std::span<const Limb> p, Limb kx, Limb ky) {
    SignedDoubleLimb sum_x = 0;
    SignedDoubleLimb sum_y = 0;
    for (std::size_t i = 0; i < p.size(); ++i) {
        sum_x += times(t.u, x[i]) + times(t.v, y[i]) + times(kx, p[i]);
        sum_y += times(t.q, x[i]) + times(t.r, y[i]) + times(ky, p[i]);
        if (i > 0) {
            x[i - 1] = static_cast<Limb>(sum_x) & digit_mask;
            y[i - 1] = static_cast<Limb>(sum_y) & digit_mask;
        }
        sum_x >>= digit_bits;
        sum_y >>= digit_bits;
    }
    x[p.size() - 1] = static_cast<Limb>(sum_x);
    y[p.size() - 1] = static_cast<Limb>(sum_y);
}

// x = (negate ? -x : x), plus p if x was negative.
void lift_and_negate(Limb* x, std::span<const Limb> p, Mask negate) {
    const Mask negative = mask_of_sign(x[p.size() - 1]);
    std::int64_t carry = 0;
    for (std::size_t i = 0; i < p.size(); ++i) {
        carry += static_cast<std::int64_t>(((x[i] + (p[i] & negative)) ^ negate) - negate);
        x[i] = static_cast<Limb>(carry) & (i + 1 < p.size() ? digit_mask : ~Limb{0});
        carry >>= digit_bits;
    }
}

void to_digits(Limb* digits, std::size_t count, std::span<const Limb> limbs) {
    for (std::size_t i = 0; i < count; ++i) {
        digits[i] = bits_from(limbs, static_cast<std::ptrdiff_t>(i) * digit_bits) & digit_mask;
    }
}

void from_digits(Limb* limbs, std::size_t count, const Limb* digits) {
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t index = i * limb_bits / digit_bits;
        const DoubleLimb pair = DoubleLimb{digits[index + 1]} << digit_bits | digits[index];
        limbs[i] = static_cast<Limb>(pair >> (i * limb_bits % digit_bits));
    }
}

}  // namespace

void invert_modulo(Limb* r, const Limb* a, std::span<const Limb> p) {
    const std::size_t n = p.size() * limb_bits / digit_bits + 1;
    ISOFORGE_STACK_SCRATCH(scratch, 5 * n);
    const auto [modulus, f, g, d, e] = scratch.take<5>(n);
    to_digits(modulus, n, p);
    std::copy_n(modulus, n, f);
    to_digits(g, n, {a, p.size()});
    std::fill_n(d, n, 0);
    std::fill_n(e, n, 0);
    e[0] = 1;

    // The multiple of p that makes x u + y v divisible by 2^62. It first lifts a negative u or v by p, and
    // then only subtracts, so that both stay in (-2p, p).
    const Limb inverse = invert_limb(p[0]);
    const auto multiple = [&](const Limb* u, const Limb* v, Limb x, Limb y) {
        const Limb lift = (x & mask_of_sign(u[n - 1])) + (y & mask_of_sign(v[n - 1]));
        return lift - ((inverse * (x * u[0] + y * v[0]) + lift) & digit_mask);
    };

    const std::size_t steps = division_steps_for(p);
    Limb delta = 1;
    for (std::size_t done = 0; done < steps; done += digit_bits) {
        const Transition t = division_steps(delta, f[0], g[0], [](Limb, Limb, Limb) {});
        apply(t, d, e, {modulus, n}, multiple(d, e, t.u, t.v), multiple(d, e, t.q, t.r));
        apply(t, f, g, {modulus, n}, 0, 0);
    }
    lift_and_negate(d, {modulus, n}, mask_of_sign(f[n - 1]));
    lift_and_negate(d, {modulus, n}, 0);
    from_digits(r, p.size(), d);
}

// Hamburg, "Computing the Jacobi symbol using Bernstein-Yang". The symbol (g / |f|) changes by factors that
// the low bits of f give, and by -1 whenever f turns negative. Within a batch the signs of f are unknown, but
// it changes sign as often as v does, or once more. `turns` counts half a factor -1 for each change.
Mask is_square_modulo(const Limb* a, std::span<const Limb> p) {
    const std::size_t n = p.size() * limb_bits / digit_bits + 1;
    ISOFORGE_STACK_SCRATCH(scratch, 3 * n);
    const auto [modulus, f, g] = scratch.take<3>(n);
    to_digits(modulus, n, p);
    std::copy_n(modulus, n, f);
    to_digits(g, n, {a, p.size()});

    const auto low_limb = [](const Limb* digits) { return digits[0] | digits[1] << digit_bits; };
    const auto follow_sign = [](Limb& count, Limb value) { count += (count ^ value >> (limb_bits - 1)) & 1; };
    const std::size_t steps = division_steps_for(p);
    Limb delta = 1;
    Limb turns = 0;
    for (std::size_t done = 0; done < steps; done += digit_bits) {
        Limb changes = 0;
        const Transition t =
            division_steps(delta, low_limb(f), low_limb(g), [&](Limb old_f, Limb new_f, Limb v) {
                turns ^= ((old_f & new_f) ^ new_f >> 1) & 2;
                follow_sign(changes, v);
            });
        apply(t, f, g, {modulus, n}, 0, 0);
        turns += changes;
        follow_sign(turns, f[n - 1]);
    }
    return mask_of_zero((turns + 1) & 2) | limbs_are_zero(a, p.size());
}

}  // namespace isoforge::core
