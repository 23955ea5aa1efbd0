// Orders, supersingularity, sampling and torsion bases. All of it is for public points.
#include <utility>

#include "host/library/curve/curve.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

// A sample fits with a chance of 1/4 or so, and a candidate for a basis with 1/6 for SIDH and 1/30 for the
// primes of CSIDH-9216.
constexpr int max_samples = 512;
constexpr int max_candidates = 1024;

// SplitMix64.
std::uint64_t next_random(std::uint64_t& seed) {
    std::uint64_t z = seed += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

// Multiplies P by prime^times.
void multiply_vartime(const Field& f, Limb* p, std::uint32_t prime, std::uint32_t times, const Limb* curve) {
    for (std::uint32_t i = 0; i < times && is_infinity(f, p) == 0; ++i) {
        if (prime != 2 && f.is_zero(p) != 0) return;
        multiply_by_public(f, p, p, prime, curve);
    }
}

// Calls accept(factor, points) with [order / factor] times each of the points, for each factor until it
// returns false. Halving the list makes the cost grow as its length times the logarithm.
template <class Accept>
bool accepts_every_factor(const Field& f, const Limb* points, std::size_t count,
                          std::span<const PrimePower> order, const Limb* curve, const Accept& accept) {
    const std::size_t limbs = count * point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, limbs);
    Limb* const multiples = scratch.take(limbs);
    const auto take_out = [&](std::span<const PrimePower> factors) {
        std::copy_n(points, limbs, multiples);
        for (std::size_t at = 0; at < limbs; at += point_limbs(f)) {
            for (const auto [prime, exponent] : factors)
                multiply_vartime(f, multiples + at, prime, exponent, curve);
        }
    };
    if (order.size() == 1) {
        take_out({});
        return accept(order[0], multiples);
    }
    const auto left = order.first(order.size() / 2);
    const auto right = order.subspan(left.size());
    take_out(right);
    if (!accepts_every_factor(f, multiples, count, left, curve, accept)) return false;
    take_out(left);
    return accepts_every_factor(f, multiples, count, right, curve, accept);
}

// The same with accept(prime, points), and [order / prime] times each.
template <class Accept>
bool accepts_every_prime(const Field& f, const Limb* points, std::size_t count,
                         std::span<const PrimePower> order, const Limb* curve, const Accept& accept) {
    return accepts_every_factor(f, points, count, order, curve, [&](PrimePower factor, Limb* multiples) {
        for (std::size_t i = 0; i < count; ++i) {
            multiply_vartime(f, multiples + i * point_limbs(f), factor.prime, factor.exponent - 1, curve);
        }
        return accept(factor.prime, multiples);
    });
}

// Whether Q is a multiple of P, where both have this prime order.
bool is_multiple_vartime(const Field& f, const Limb* q, const Limb* p, std::uint32_t prime,
                         const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 3 * point_limbs(f) + 4 * f.limbs());
    auto [previous, current, next] = scratch.take<3>(point_limbs(f));
    const auto t = scratch.take<4>(f.limbs());
    copy_point(f, previous, p);
    double_point(f, current, p, curve);
    for (std::uint32_t k = 1; k <= prime / 2; ++k) {
        if (points_equal(f, previous, q) != 0) return true;
        xadd(f, point_at(f, next), point_at(f, current), point_at(f, p), point_at(f, previous), t);
        std::swap(previous, current);
        std::swap(current, next);
    }
    return false;
}

}  // namespace

bool sample_element_vartime(const Field& f, Limb* x, std::uint64_t& seed) {
    const std::span<const Limb> p = f.modulus();
    ISOFORGE_STACK_SCRATCH(scratch, f.residue_limbs() + p.size());
    Limb* const residues = scratch.take(f.residue_limbs());
    Limb* const difference = scratch.take(p.size());
    for (unsigned i = 0; i < f.degree(); ++i) {
        Limb* const part = residues + i * p.size();
        std::generate_n(part, p.size(), [&] { return next_random(seed); });
        if (p.back() != ~Limb{0}) part[p.size() - 1] %= p.back() + 1;
        if (sub_limbs(difference, part, p.data(), p.size()) == 0) return false;
    }
    f.from_residues(x, residues);
    return true;
}

std::span<Limb> group_exponent(const Field& f, Limb* limbs) {
    const std::span<Limb> sum(limbs, f.modulus().size() + 1);
    std::ranges::fill(sum, 0);
    sum.front() = 1;
    sum.back() = add_limbs(limbs, limbs, f.modulus().data(), f.modulus().size());
    return sum;
}

bool could_be_an_order(const Field& f, std::span<const PrimePower> order) {
    std::uint64_t bits = 0;
    for (const PrimePower& factor : order) {
        bits += std::uint64_t{factor.exponent} * (std::bit_width(factor.prime) - 1);
    }
    return bits <= f.degree() * f.modulus_bits() + 1;
}

bool is_small_prime(std::uint32_t n) {
    for (std::uint32_t divisor = 2; divisor <= n / divisor; ++divisor) {
        if (n % divisor == 0) return false;
    }
    return n >= 2;
}

bool has_order_vartime(const Field& f, const Limb* p, std::span<const PrimePower> order, const Limb* curve) {
    if (order.empty()) return is_infinity(f, p) != 0;
    return accepts_every_prime(f, p, 1, order, curve, [&](std::uint32_t prime, Limb* multiple) {
        if (is_infinity(f, multiple) != 0) return false;
        multiply_vartime(f, multiple, prime, 1, curve);
        return is_infinity(f, multiple) != 0;
    });
}

bool find_order_vartime(const Field& f, std::uint32_t* exponents, const Limb* p,
                        std::span<const PrimePower> multiple, const Limb* curve) {
    if (multiple.empty()) return is_infinity(f, p) != 0;
    return accepts_every_factor(f, p, 1, multiple, curve, [&](PrimePower factor, Limb* part) {
        std::uint32_t exponent = 0;
        for (; exponent < factor.exponent && is_infinity(f, part) == 0; ++exponent) {
            multiply_vartime(f, part, factor.prime, 1, curve);
        }
        *exponents++ = exponent;
        return is_infinity(f, part) != 0;
    });
}

// On a supersingular curve and its twist, [p]P = -P over Fp, and +-P over Fp2. On any other, about 8 / p of
// the points of Fp2 are so (Sutherland, "Identifying supersingular elliptic curves"), and 4 / sqrt(p) of
// those of Fp. The seed comes from the curve, so that nobody can fit a curve to the points.
bool is_supersingular_vartime(const Field& f, const Limb* curve) {
    ISOFORGE_STACK_SCRATCH(scratch, 2 * point_limbs(f) + f.residue_limbs());
    const auto [point, multiple] = scratch.take<2>(point_limbs(f));
    Limb* const residues = scratch.take(f.residue_limbs());
    coefficient(f, point, curve);
    f.to_residues(residues, point);
    std::uint64_t seed = 0;
    for (const Limb limb : std::span(residues, f.residue_limbs())) seed = next_random(seed) ^ limb;

    ISOFORGE_STACK_SCRATCH(integers, 2 * (f.modulus().size() + 1));
    const auto [k, bytes] = integers.take<2>(f.modulus().size() + 1);
    const Scalar scalar = scalar_of(bytes, f.degree() == 1 ? group_exponent(f, k) : f.modulus());
    for (std::size_t trials = 3 + 512 / f.degree() / f.modulus_bits(); trials > 0;) {
        if (!sample_element_vartime(f, multiple, seed)) continue;
        --trials;
        set_point(f, point, multiple);
        ladder(f, multiple, point, scalar, curve);
        if ((f.degree() == 1 ? is_infinity(f, multiple) : points_equal(f, multiple, point)) == 0)
            return false;
    }
    return true;
}

bool sample_point_vartime(const Field& f, Limb* r, const Limb* curve, bool on_twist, std::uint64_t& seed) {
    f.set_one(point_at(f, r).z);
    for (int i = 0; i < max_samples; ++i) {
        if (sample_element_vartime(f, point_at(f, r).x, seed) && (is_on_curve(f, r, curve) == 0) == on_twist)
            return true;
    }
    return false;
}

bool point_of_order_vartime(const Field& f, Limb* r, std::span<const PrimePower> order, Scalar cofactor,
                            const Limb* curve, bool on_twist, std::uint64_t& seed) {
    if (order.empty()) {
        set_infinity(f, r);
        return true;
    }
    const auto fits = [&](std::uint32_t /*prime*/, const Limb* multiple) {
        return is_infinity(f, multiple) == 0;
    };
    for (int i = 0; i < max_candidates && sample_point_vartime(f, r, curve, on_twist, seed); ++i) {
        ladder(f, r, r, cofactor, curve);
        if (accepts_every_prime(f, r, 1, order, curve, fits)) return has_order_vartime(f, r, order, curve);
    }
    return false;
}

bool torsion_basis_vartime(const Field& f, Limb* basis, std::span<const PrimePower> order, Scalar cofactor,
                           const Limb* curve, bool on_twist, std::uint64_t& seed) {
    // The Weil pairing of a basis is a root of unity of its order, which the field must have.
    for (const PrimePower& factor : order) {
        const Limb rest = remainder_vartime(f.modulus(), factor.prime);
        if ((f.degree() == 1 ? rest : rest * rest % factor.prime) != 1) return false;
    }
    const std::size_t size = point_limbs(f);
    const auto fits_as_p = [&](std::uint32_t prime, const Limb* p) {
        return is_infinity(f, p) == 0 && (prime != 2 || f.is_zero(p) == 0);
    };
    const auto fits_as_q = [&](std::uint32_t prime, const Limb* p) {
        const Limb* const q = p + size;
        if (is_infinity(f, q) != 0) return false;
        return prime == 2 ? f.is_zero(q) != 0 : !is_multiple_vartime(f, q, p, prime, curve);
    };
    // Fills in the last of `count` points.
    const auto find = [&](std::size_t count, const auto& fits) {
        Limb* const point = basis + (count - 1) * size;
        for (int i = 0; i < max_candidates && sample_point_vartime(f, point, curve, on_twist, seed); ++i) {
            ladder(f, point, point, cofactor, curve);
            // If the primes fit and the order does not, the cofactor is wrong.
            if (accepts_every_prime(f, basis, count, order, curve, fits)) {
                return has_order_vartime(f, point, order, curve);
            }
        }
        return false;
    };
    return !order.empty() && find(1, fits_as_p) && find(2, fits_as_q) &&
           sum_or_difference(f, basis + 2 * size, basis, basis + size, curve) != 0;
}

}  // namespace isoforge::core
