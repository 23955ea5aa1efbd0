// Curves in C++: ownership, spans and exceptions over <isoforge/curve.h>, which states each contract.
#pragma once

#include <isoforge/curve.h>

#include <cstring>
#include <isoforge/field.hpp>
#include <utility>

namespace isoforge {

// `Point p(field)`, `Points list(field, count)` and `Curve e(field)` allocate. Set them before use.
using Point = detail::Owned<isoforge_point, isoforge_point_size>;
using Points = detail::Array<isoforge_point, isoforge_point_size>;
using Curve = detail::Owned<isoforge_curve, isoforge_curve_size>;
using PrimePower = isoforge_prime_power;

// Little-endian bytes, of which a ladder reads the lowest `bits` bits: all of them, unless it says otherwise.
struct Scalar {
    Scalar(std::span<const std::uint8_t> little_endian, std::size_t bit_count)
        : bytes(little_endian.data()), bits(bit_count) {
        if (bits > 8 * little_endian.size()) throw Error(ISOFORGE_WRONG_LENGTH);
    }
    Scalar(std::span<const std::uint8_t> little_endian) : Scalar(little_endian, 8 * little_endian.size()) {}
    Scalar(const std::vector<std::uint8_t>& little_endian) : Scalar(std::span(little_endian)) {}

    const std::uint8_t* bytes;
    std::size_t bits;
};

[[nodiscard]] inline std::uint64_t addition_chain(std::uint32_t k) {
    std::uint64_t chain = 0;
    throw_if_failed(isoforge_addition_chain(&chain, k));
    return chain;
}

// The arithmetic of the curves over one field.
class Curves {
    using Out = isoforge_point*;
    using In = const isoforge_point*;
    using On = const isoforge_curve*;

public:
    explicit Curves(Field field) : field_(std::move(field)) {}

    [[nodiscard]] const Field& field() const noexcept { return field_; }

    [[nodiscard]] Curve curve(const isoforge_element* a) const {
        Curve r(field_);
        throw_if_failed(isoforge_curve_set(field_, r, a));
        return r;
    }
    [[nodiscard]] Curve curve_through(In p, In q, In difference) const {
        Curve r(field_);
        throw_if_failed(isoforge_curve_through(field_, r, p, q, difference));
        return r;
    }
    [[nodiscard]] Curve curve_from_j_vartime(const isoforge_element* j) const {
        Curve r(field_);
        throw_if_failed(isoforge_curve_from_j_vartime(field_, r, j));
        return r;
    }
    [[nodiscard]] Curve curve_from_weierstrass_vartime(isoforge_element* root, isoforge_element* scale,
                                                       const isoforge_element* a,
                                                       const isoforge_element* b) const {
        Curve r(field_);
        throw_if_failed(isoforge_curve_from_weierstrass_vartime(field_, r, root, scale, a, b));
        return r;
    }
    [[nodiscard]] bool is_supersingular_vartime(On curve) const noexcept {
        return isoforge_curve_is_supersingular_vartime(field_, curve) != 0;
    }
    [[nodiscard]] Element coefficient(On curve) const {
        Element a(field_);
        isoforge_curve_coefficient(field_, a, curve);
        return a;
    }
    [[nodiscard]] Element j_invariant(On curve) const {
        Element j(field_);
        isoforge_curve_j_invariant(field_, j, curve);
        return j;
    }
    void select(isoforge_curve* r, On a, On b, bool condition) const noexcept {
        isoforge_curve_select(field_, r, a, b, static_cast<int>(condition));
    }
    void isomorphism_vartime(Out images, In points, std::size_t count, On from, On to) const {
        throw_if_failed(isoforge_isomorphism_vartime(field_, images, points, count, from, to));
    }

    [[nodiscard]] Point point(const isoforge_element* x) const {
        Point r(field_);
        set(r, x);
        return r;
    }
    void set(Out r, const isoforge_element* x) const noexcept { isoforge_point_set(field_, r, x); }
    void set_infinity(Out r) const noexcept { isoforge_point_set_infinity(field_, r); }
    void copy(Out r, In p) const noexcept { std::memmove(r, p, isoforge_point_size(field_)); }
    bool x(isoforge_element* r, In p) const noexcept { return isoforge_point_x(field_, r, p) != 0; }
    [[nodiscard]] bool y(isoforge_element* r, In p, On curve) const noexcept {
        return isoforge_point_y(field_, r, p, curve) != 0;
    }

    [[nodiscard]] bool is_infinity(In p) const noexcept { return isoforge_point_is_infinity(field_, p) != 0; }
    [[nodiscard]] bool equal(In p, In q) const noexcept { return isoforge_point_equal(field_, p, q) != 0; }
    [[nodiscard]] bool is_on_curve(In p, On curve) const noexcept {
        return isoforge_point_is_on_curve(field_, p, curve) != 0;
    }

    void select(Out r, In p, In q, bool condition) const noexcept {
        isoforge_point_select(field_, r, p, q, static_cast<int>(condition));
    }
    void swap_if(Out p, Out q, bool condition) const noexcept {
        isoforge_point_swap_if(field_, p, q, static_cast<int>(condition));
    }

    void xdbl(Out r, In p, On curve) const noexcept { isoforge_xdbl(field_, r, p, curve); }
    void xadd(Out r, In p, In q, In difference) const noexcept { isoforge_xadd(field_, r, p, q, difference); }
    [[nodiscard]] bool difference(Out r, In p, In q, On curve) const noexcept {
        return isoforge_point_difference(field_, r, p, q, curve) != 0;
    }

    void ladder(Out r, In p, Scalar k, On curve) const noexcept {
        isoforge_ladder(field_, r, p, k.bytes, k.bits, curve);
    }
    void ladder3(Out r, In p, In q, In difference, Scalar k, On curve) const noexcept {
        isoforge_ladder3(field_, r, p, q, difference, k.bytes, k.bits, curve);
    }
    void ladder2d(Out r, In p, In q, In difference, Scalar a, Scalar b, On curve) const {
        if (a.bits != b.bits) throw Error(ISOFORGE_WRONG_LENGTH);
        isoforge_ladder2d(field_, r, p, q, difference, a.bytes, b.bytes, a.bits, curve);
    }
    void multiply_by_chain(Out r, In p, std::uint64_t chain, On curve) const noexcept {
        isoforge_multiply_by_chain(field_, r, p, chain, curve);
    }

    [[nodiscard]] bool has_order_vartime(In p, std::span<const PrimePower> order, On curve) const {
        const isoforge_status status =
            isoforge_check_order_vartime(field_, p, order.data(), order.size(), curve);
        if (status != ISOFORGE_WRONG_ORDER) throw_if_failed(status);
        return status == ISOFORGE_OK;
    }
    [[nodiscard]] std::vector<PrimePower> order_vartime(In p, std::span<const PrimePower> multiple,
                                                        On curve) const {
        std::vector<std::uint32_t> exponents(multiple.size());
        throw_if_failed(isoforge_point_order_vartime(field_, exponents.data(), p, multiple.data(),
                                                     multiple.size(), curve));
        std::vector<PrimePower> order;
        for (std::size_t i = 0; i < multiple.size(); ++i) {
            if (exponents[i] > 0) order.push_back({multiple[i].prime, exponents[i]});
        }
        return order;
    }
    [[nodiscard]] Point point_of_order_vartime(std::span<const PrimePower> order, Scalar cofactor, On curve,
                                               bool on_twist, std::uint64_t& seed) const {
        Point r(field_);
        throw_if_failed(isoforge_point_of_order_vartime(field_, r, order.data(), order.size(), cofactor.bytes,
                                                        cofactor.bits, curve, static_cast<int>(on_twist),
                                                        &seed));
        return r;
    }
    void sample_vartime(Out r, On curve, bool on_twist, std::uint64_t& seed) const {
        throw_if_failed(isoforge_sample_point_vartime(field_, r, curve, static_cast<int>(on_twist), &seed));
    }
    // P, Q and P - Q.
    [[nodiscard]] Points torsion_basis_vartime(std::span<const PrimePower> order, Scalar cofactor, On curve,
                                               bool on_twist, std::uint64_t& seed) const {
        Points basis(field_, 3);
        throw_if_failed(isoforge_torsion_basis_vartime(field_, basis[0], order.data(), order.size(),
                                                       cofactor.bytes, cofactor.bits, curve,
                                                       static_cast<int>(on_twist), &seed));
        return basis;
    }
    [[nodiscard]] Points two_torsion_basis_vartime(std::uint32_t e, On curve,
                                                   std::uint8_t* hint = nullptr) const {
        Points basis(field_, 3);
        throw_if_failed(isoforge_two_torsion_basis_vartime(field_, basis[0], hint, e, curve));
        return basis;
    }
    [[nodiscard]] Points two_torsion_from_hint_vartime(std::uint8_t hint, std::uint32_t e, On curve) const {
        Points basis(field_, 3);
        throw_if_failed(isoforge_two_torsion_from_hint_vartime(field_, basis[0], hint, e, curve));
        return basis;
    }

private:
    Field field_;
};

}  // namespace isoforge
