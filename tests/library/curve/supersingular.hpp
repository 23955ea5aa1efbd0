// Supersingular curves to test on, through the public interface.
#pragma once

#include <isoforge/curve.hpp>

#include "host/toolkit/number/presets.hpp"

namespace isoforge::test {

using Bytes = std::vector<std::uint8_t>;

// Little-endian, and at least `length` bytes long.
inline Bytes bytes_of(const Integer& n, std::size_t length = 1) {
    Bytes bytes(std::max<std::size_t>(length, (bit_length(n) + 7) / 8));
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

// For p = 3 mod 4, the curve A = 6 has p + 1 points over Fp, as has its twist, and (p + 1)^2 over Fp2.
class Supersingular {
public:
    Supersingular(const Integer& prime, const FieldOptions& options)
        : p(prime), field(bytes_of(p), options), curves(field), curve(curves.curve(field.element(6))) {}
    explicit Supersingular(const char* prime, std::uint32_t degree = 1)
        : Supersingular(parse_prime(prime), {.degree = degree}) {}

    [[nodiscard]] Point point(std::uint32_t x) const { return curves.point(field.element(x)); }
    [[nodiscard]] Point infinity() const {
        Point r(field);
        curves.set_infinity(r);
        return r;
    }

    Point sample(bool on_twist = false) {
        Point r(field);
        curves.sample_vartime(r, curve, on_twist, seed);
        return r;
    }

    [[nodiscard]] Point times(const isoforge_point* point, const Integer& k) const {
        Point r(field);
        curves.ladder(r, point, bytes_of(k), curve);
        return r;
    }

    // `order` is an odd prime that divides p + 1.
    Point point_of_order(std::uint32_t order, bool on_twist = false) {
        while (true) {
            Point r = times(sample(on_twist), (p + 1) / order);
            if (!curves.is_infinity(r)) return r;
        }
    }

    Integer p;
    Field field;
    Curves curves;
    Curve curve;
    std::uint64_t seed = 1;
};

}  // namespace isoforge::test
