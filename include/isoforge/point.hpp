// Full points in C++: ownership, spans and exceptions over <isoforge/point.h>, which states each contract.
#pragma once

#include <isoforge/point.h>

#include <isoforge/curve.hpp>

namespace isoforge {

// `FullPoint p(field)` and `FullPoints list(field, count)` allocate. Set them before use.
using FullPoint = detail::Owned<isoforge_full_point, isoforge_full_point_size>;
using FullPoints = detail::Array<isoforge_full_point, isoforge_full_point_size>;

// The group of one curve, of which it keeps a copy. A call that writes to `r` does not allocate.
class CurveGroup {
    using Out = isoforge_full_point*;
    using In = const isoforge_full_point*;

public:
    CurveGroup(Field field, Curve curve) : field_(std::move(field)), curve_(std::move(curve)) {}

    [[nodiscard]] const Field& field() const noexcept { return field_; }
    [[nodiscard]] const Curve& curve() const noexcept { return curve_; }

    [[nodiscard]] FullPoint infinity() const {
        FullPoint r(field_);
        isoforge_full_point_set_infinity(field_, r);
        return r;
    }
    [[nodiscard]] FullPoint point(const isoforge_element* x, const isoforge_element* y) const {
        FullPoint r(field_);
        throw_if_failed(isoforge_full_point_set(field_, r, x, y, curve_));
        return r;
    }
    [[nodiscard]] FullPoint lift(const isoforge_point* p) const {
        FullPoint r(field_);
        throw_if_failed(isoforge_lift(field_, r, p, curve_));
        return r;
    }
    // From P, Q and P - Q to P and Q, and back.
    [[nodiscard]] FullPoints lift_basis(const Points& basis) const {
        if (basis.size() != 3) throw Error(ISOFORGE_WRONG_LENGTH);
        FullPoints r(field_, 2);
        throw_if_failed(isoforge_lift_basis(field_, r[0], basis[0], curve_));
        return r;
    }
    [[nodiscard]] Points project_basis(const FullPoints& points) const {
        if (points.size() != 2) throw Error(ISOFORGE_WRONG_LENGTH);
        Points basis(field_, 3);
        isoforge_project_basis(field_, basis[0], points[0], curve_);
        return basis;
    }
    [[nodiscard]] Point project(In p) const {
        Point r(field_);
        isoforge_project(field_, r, p);
        return r;
    }
    bool xy(isoforge_element* x, isoforge_element* y, In p) const noexcept {
        return isoforge_full_point_xy(field_, x, y, p) != 0;
    }

    [[nodiscard]] bool is_infinity(In p) const noexcept {
        return isoforge_full_point_is_infinity(field_, p) != 0;
    }
    [[nodiscard]] bool equal(In p, In q) const noexcept {
        return isoforge_full_point_equal(field_, p, q) != 0;
    }
    [[nodiscard]] bool contains(In p) const noexcept {
        return isoforge_full_point_is_on_curve(field_, p, curve_) != 0;
    }

    void copy(Out r, In p) const noexcept { std::memmove(r, p, isoforge_full_point_size(field_)); }
    void select(Out r, In p, In q, bool condition) const noexcept {
        isoforge_full_point_select(field_, r, p, q, static_cast<int>(condition));
    }
    void negate(Out r, In p) const noexcept { isoforge_full_point_negate(field_, r, p); }
    void add(Out r, In p, In q) const noexcept { isoforge_full_point_add(field_, r, p, q, curve_); }
    void sub(Out r, In p, In q) const noexcept { isoforge_full_point_sub(field_, r, p, q, curve_); }
    void mul(Out r, In p, Scalar k) const noexcept {
        isoforge_full_point_mul(field_, r, p, k.bytes, k.bits, curve_);
    }
    void combine_vartime(Out r, In p, In q, Scalar a, Scalar b) const {
        if (a.bits != b.bits) throw Error(ISOFORGE_WRONG_LENGTH);
        isoforge_full_point_combine_vartime(field_, r, p, q, a.bytes, b.bytes, a.bits, curve_);
    }

private:
    Field field_;
    Curve curve_;
};

}  // namespace isoforge
