#include "host/library/field/primality.hpp"

#include <cstdlib>
#include <vector>

#include "host/library/integer/slots.hpp"

namespace isoforge::core {
namespace {

constexpr Limb trial_limit = 256;

// A number as odd * 2^twos.
struct Split {
    explicit Split(std::vector<Limb> number) : twos(trailing_zeros_vartime(number)), odd(std::move(number)) {
        shift_limbs_right(odd, odd, twos);
    }

    std::size_t twos;
    std::vector<Limb> odd;
};

Split predecessor(std::span<const Limb> odd) {
    std::vector<Limb> number(odd.begin(), odd.end());
    --number.at(0);
    return Split(std::move(number));
}

Split successor(std::span<const Limb> odd) {
    std::vector<Limb> number(odd.begin(), odd.end());
    number.push_back(0);
    for (Limb& limb : number) {
        if (++limb != 0) break;
    }
    return Split(std::move(number));
}

bool is_strong_probable_prime_to_base_2(const Field& ring, Scratch scratch) {
    const auto [x, minus_one] = scratch.take<2>(ring.limbs());
    const Split order = predecessor(ring.modulus());
    ring.negate(minus_one, ring.one());
    ring.copy(x, ring.one());
    for (std::size_t bit = bit_length_vartime(order.odd); bit-- > 0;) {
        ring.sqr(x, x);
        if (bit_of(order.odd.data(), bit) != 0) ring.add(x, x, x);
    }
    if (ring.equal(x, ring.one()) != 0) return true;
    for (std::size_t i = 0; i < order.twos; ++i, ring.sqr(x, x)) {
        if (ring.equal(x, minus_one) != 0) return true;
    }
    return false;
}

// Selfridge's choice: the first of 5, -7, 9, -11, ... that is not a square. Returns 0 for a composite. A
// square has no such number, but one that passed to base 2 has only Wieferich primes as factors: the search
// runs into the known ones, and the cap stands for any others.
std::int64_t discriminant_for(std::span<const Limb> n) {
    constexpr std::int64_t cap = 1 << 20;
    for (std::int64_t d = 5; std::abs(d) < cap; d = d > 0 ? -d - 2 : -d + 2) {
        const int symbol = jacobi_vartime(d, n);
        if (symbol != 1) return symbol == 0 ? 0 : d;
    }
    return 0;
}

// With P = 1 and Q = (1 - D) / 4, a ladder keeps V(k), V(k + 1) and Q^k.
bool is_strong_lucas_probable_prime(const Field& ring, std::int64_t discriminant, Scratch scratch) {
    const auto [v, v_next, q_power, q_next, t] = scratch.take<5>(ring.limbs());
    const std::int64_t q = (1 - discriminant) / 4;
    const auto times_q = [&](Limb* r, const Limb* a) {
        ring.mul_small(r, a, static_cast<std::uint32_t>(std::abs(q)));
        if (q < 0) ring.negate(r, r);
    };
    const auto double_index = [&](Limb* value, const Limb* power) {
        ring.sqr(value, value);
        ring.sub(value, value, power);
        ring.sub(value, value, power);
    };

    const Split order = successor(ring.modulus());
    ring.set_small(v, 2);
    ring.copy(v_next, ring.one());
    ring.copy(q_power, ring.one());
    for (std::size_t bit = bit_length_vartime(order.odd); bit-- > 0;) {
        const bool is_set = bit_of(order.odd.data(), bit) != 0;
        ring.mul(t, v, v_next);
        ring.sub(is_set ? v : v_next, t, q_power);
        times_q(q_next, q_power);
        double_index(is_set ? v_next : v, is_set ? q_next : q_power);
        ring.sqr(q_power, q_power);
        if (is_set) times_q(q_power, q_power);
    }

    ring.add(t, v_next, v_next);
    if (ring.equal(t, v) != 0) return true;  // D * U(k) = 2 V(k + 1) - V(k)
    for (std::size_t i = 0; i < order.twos; ++i) {
        if (ring.is_zero(v) != 0) return true;
        double_index(v, q_power);
        ring.sqr(q_power, q_power);
    }
    return false;
}

}  // namespace

bool has_prime_modulus(const Field& ring) {
    const std::span<const Limb> n = ring.modulus();
    for (Limb divisor = 3; divisor < trial_limit; divisor += 2) {
        if (n.size() == 1 && n[0] < divisor * divisor) return true;
        if (remainder_vartime(n, divisor) == 0) return false;
    }
    ScratchMemory memory(5 * ring.limbs());
    if (!is_strong_probable_prime_to_base_2(ring, memory.scratch())) return false;
    const std::int64_t discriminant = discriminant_for(n);
    return discriminant != 0 && is_strong_lucas_probable_prime(ring, discriminant, memory.scratch());
}

}  // namespace isoforge::core
