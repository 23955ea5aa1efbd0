// Pairings in C++: ownership, spans and exceptions over <isoforge/pairing.h>, which states each contract.
#pragma once

#include <isoforge/pairing.h>

#include <array>
#include <isoforge/point.hpp>

namespace isoforge {

// A logarithm is little-endian, in as many bytes as an encoded element has.
[[nodiscard]] inline std::vector<std::uint8_t> log_vartime(const Field& field, const isoforge_element* value,
                                                           const isoforge_element* base,
                                                           std::span<const PrimePower> order) {
    std::vector<std::uint8_t> k(field.encoded_size());
    throw_if_failed(isoforge_log_vartime(field, k.data(), k.size(), value, base, order.data(), order.size()));
    return k;
}

// The pairings of one curve, of which it keeps a copy.
class Pairings {
    using In = const isoforge_full_point*;
    using Bytes = std::vector<std::uint8_t>;

public:
    Pairings(Field field, Curve curve) : field_(std::move(field)), curve_(std::move(curve)) {}

    [[nodiscard]] Element weil_vartime(In p, In q, std::span<const std::uint8_t> order) const {
        Element r(field_);
        throw_if_failed(isoforge_weil_vartime(field_, r, p, q, order.data(), order.size(), curve_));
        return r;
    }
    [[nodiscard]] Element tate_vartime(In p, In q, std::span<const std::uint8_t> order) const {
        Element r(field_);
        throw_if_failed(isoforge_tate_vartime(field_, r, p, q, order.data(), order.size(), curve_));
        return r;
    }

    // `points` are P, Q and P - Q.
    [[nodiscard]] Element weil_x(const Points& points, std::uint32_t e) const {
        return x_only(isoforge_weil_x, points, e);
    }
    [[nodiscard]] Element tate_x(const Points& points, std::uint32_t e) const {
        return x_only(isoforge_tate_x, points, e);
    }

    // The j and k of point = [j]P + [k]Q, as long as the logarithms above.
    [[nodiscard]] std::array<Bytes, 2> coordinates_vartime(In point, const FullPoints& basis,
                                                           std::span<const PrimePower> order) const {
        if (basis.size() != 2) throw Error(ISOFORGE_WRONG_LENGTH);
        Bytes j(field_.encoded_size());
        Bytes k(j.size());
        throw_if_failed(isoforge_coordinates_vartime(field_, j.data(), k.data(), j.size(), point, basis[0],
                                                     order.data(), order.size(), curve_));
        return {std::move(j), std::move(k)};
    }

private:
    [[nodiscard]] Element x_only(decltype(isoforge_weil_x) pairing, const Points& points,
                                 std::uint32_t e) const {
        if (points.size() != 3) throw Error(ISOFORGE_WRONG_LENGTH);
        Element r(field_);
        throw_if_failed(pairing(field_, r, points[0], e, curve_));
        return r;
    }

    Field field_;
    Curve curve_;
};

}  // namespace isoforge
