#include "host/toolkit/curves/point_order.hpp"

#include <optional>

#include "host/library/chain/factors.hpp"
#include "host/toolkit/number/input_error.hpp"

namespace isoforge {
namespace {

using Powers = std::span<const isoforge_prime_power>;

constexpr unsigned small_power_bound = 1024;
constexpr std::uint32_t quick_factor_bound = 1 << 12;  // trial division up to the limit takes half a second

Integer product_of(Powers powers) {
    Integer product = 1;
    for (const auto [prime, exponent] : powers) product *= power(prime, exponent);
    return product;
}

struct CurvePoint {
    const core::Field* field;
    const core::Limb* curve;
    std::vector<core::Limb> limbs;

    [[nodiscard]] bool is_infinity() const { return core::is_infinity(*field, limbs.data()) != 0; }

    [[nodiscard]] CurvePoint times(const Integer& k) const {
        std::vector<std::uint8_t> bytes((bit_length(k) + 7) / 8);
        core::limbs_to_bytes(bytes, limbs_of(k).data());
        CurvePoint multiple = *this;
        core::ladder(*field, multiple.limbs.data(), limbs.data(), {bytes.data(), bit_length(k)}, curve);
        return multiple;
    }
};

// The order divides the product. Halving the list makes the cost grow as its length times the logarithm.
Integer order_among(CurvePoint point, Powers powers) {
    if (point.is_infinity()) return 1;
    if (powers.size() > 1) {
        const Powers left = powers.first(powers.size() / 2);
        const Powers right = powers.subspan(left.size());
        return order_among(point.times(product_of(right)), left) *
               order_among(point.times(product_of(left)), right);
    }
    Integer order = 1;
    for (; !point.is_infinity(); order *= powers[0].prime) point = point.times(powers[0].prime);
    return order;
}

std::optional<Integer> smooth_order_dividing(const CurvePoint& point, const Integer& multiple) {
    if (!point.times(multiple).is_infinity()) return std::nullopt;
    for (const std::uint32_t bound : {quick_factor_bound, std::uint32_t{ISOFORGE_MAX_DEGREE}}) {
        const auto smooth_part = core::factor_vartime(limbs_of(multiple), bound).factors;
        if (point.times(product_of(smooth_part)).is_infinity()) return order_among(point, smooth_part);
    }
    throw InputError("the order of the point has a prime factor past the limit of 2^26");
}

}  // namespace

Integer point_order(const core::Field& f, const core::Limb* point, const core::Limb* curve) {
    const CurvePoint given{&f, curve, {point, point + core::point_limbs(f)}};
    const Integer p = integer_of(f.modulus());
    Integer small_powers = 1;
    for (unsigned n = 2; n <= small_power_bound; ++n) small_powers = lcm(small_powers, n);
    for (const Integer& multiple : {Integer(p + 1), Integer(p - 1), small_powers}) {
        if (const auto order = smooth_order_dividing(given, multiple)) return *order;
    }
    // Hasse's interval holds the size of the group, and that of its twist.
    for (Integer q = p; q < ISOFORGE_MAX_DEGREE && q <= power(p, f.degree()); q *= p) {
        const Integer radius = sqrt(4 * q);
        for (Integer size = q + 1 - radius; size <= q + 1 + radius; ++size) {
            if (const auto order = smooth_order_dividing(given, size)) return *order;
        }
    }
    throw InputError("the order of the point is not small, and divides neither p + 1 nor p - 1");
}

}  // namespace isoforge
