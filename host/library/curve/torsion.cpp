// Orders, sampling and torsion bases. All of it is for public points.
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

// Returns false if a part came out at p or above.
bool sample_element(const Field& f, Limb* x, std::uint64_t& seed) {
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

// Multiplies P by prime^times.
void multiply_vartime(const Field& f, Limb* p, std::uint32_t prime, std::uint32_t times, const Limb* curve) {
    for (std::uint32_t i = 0; i < times && is_infinity(f, p) == 0; ++i) {
        if (prime != 2 && f.is_zero(p) != 0) return;
        multiply_by_public(f, p, p, prime, curve);
    }
}

// Calls accept(prime, points) with [order / prime] times each of the points, for each prime until it returns
// false. Halving the list makes the cost grow as its length times the logarithm.
template <class Accept>
bool accepts_every_prime(const Field& f, const Limb* points, std::size_t count,
                         std::span<const PrimePower> order, const Limb* curve, const Accept& accept) {
    const std::size_t limbs = count * point_limbs(f);
    ISOFORGE_STACK_SCRATCH(scratch, limbs);
    Limb* const multiples = scratch.take(limbs);
    const auto take_out = [&](std::span<const PrimePower> factors, std::uint32_t kept) {
        std::copy_n(points, limbs, multiples);
        for (std::size_t at = 0; at < limbs; at += point_limbs(f)) {
            for (const PrimePower& factor : factors) {
                multiply_vartime(f, multiples + at, factor.prime, factor.exponent - kept, curve);
            }
        }
    };
    if (order.size() == 1) {
        take_out(order, 1);
        return accept(order[0].prime, multiples);
    }
    const auto left = order.first(order.size() / 2);
    const auto right = order.subspan(left.size());
    take_out(right, 0);
    if (!accepts_every_prime(f, multiples, count, left, curve, accept)) return false;
    take_out(left, 0);
    return accepts_every_prime(f, multiples, count, right, curve, accept);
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

bool sample_point_vartime(const Field& f, Limb* r, const Limb* curve, bool on_twist, std::uint64_t& seed) {
    f.set_one(point_at(f, r).z);
    for (int i = 0; i < max_samples; ++i) {
        if (sample_element(f, point_at(f, r).x, seed) && (is_on_curve(f, r, curve) == 0) == on_twist)
            return true;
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
