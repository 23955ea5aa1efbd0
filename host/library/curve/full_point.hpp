// Full points over a Field. Each is stored as the three elements of a FullPointView, in a row. Everything
// here takes its temporaries from the call stack, and lets an output be an input of its own kind.
#pragma once

#include <isoforge/point.h>

#include "host/library/curve/curve.hpp"
#include "host/library/curve/group_law.hpp"

namespace isoforge::core {

inline Limb* unwrap(isoforge_full_point* p) { return reinterpret_cast<Limb*>(p); }
inline const Limb* unwrap(const isoforge_full_point* p) { return reinterpret_cast<const Limb*>(p); }

inline std::size_t full_point_limbs(const Field& f) { return 3 * f.limbs(); }

template <class Word>
FullPointView<Word> full_point_at(const Field& f, Word* limbs) {
    return view_at<FullPointView>(f, limbs);
}

inline void copy_full_point(const Field& f, Limb* r, const Limb* p) {
    if (r != p) std::copy_n(p, full_point_limbs(f), r);
}
inline Mask is_full_infinity(const Field& f, const Limb* p) { return f.is_zero(full_point_at(f, p).z); }
inline void project_point(const Field& f, Limb* r, const Limb* p) {
    project(f, point_at(f, r), full_point_at(f, p));
}

void set_full_point(const Field& f, Limb* r, const Limb* x, const Limb* y);
void set_full_infinity(const Field& f, Limb* r);
void set_full_infinity_if(const Field& f, Limb* r, Mask condition);
// Returns whether the point is finite; if not, x and y are zero.
Mask affine_xy(const Field& f, Limb* x, Limb* y, const Limb* p);
Mask full_points_equal(const Field& f, const Limb* p, const Limb* q);
// (0 : 0 : 0) is on no curve.
Mask is_full_point_on_curve(const Field& f, const Limb* p, const Limb* curve);

// The point above an x-only one, with the y of lift(). Returns whether there is one.
Mask lift_point(const Field& f, Limb* r, const Limb* p, const Limb* curve);
// Q from its x, given P and the x of P - Q: Okeya and Sakurai's recovery of y. P has an order above 2, or
// else neither point has. r must not lie on p.
void recover_y(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* difference,
               const Limb* curve);
// From P, Q and P - Q in a row to P and Q in a row. A failure leaves two infinities.
isoforge_status lift_basis(const Field& f, Limb* r, const Limb* basis, const Limb* curve);
// From P and Q to P, Q and P - Q in a row.
void project_basis(const Field& f, Limb* basis, const Limb* p, const Limb* q, const Limb* curve);

// Copies an x-only point or a curve, and makes it affine if a ladder of this length repays that.
Scale prepare_for_ladder(const Field& f, Limb* r, const Limb* p, std::size_t bits);

// Each is right for all points.
void negate_full_point(const Field& f, Limb* r, const Limb* p);
void add_full_points(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* curve);
void subtract_full_points(const Field& f, Limb* r, const Limb* p, const Limb* q, const Limb* curve);
void multiply_full_point(const Field& f, Limb* r, const Limb* p, Scalar k, const Limb* curve);
// r = [a]P + [b]Q, for scalars of one length.
void combine_vartime(const Field& f, Limb* r, const Limb* p, const Limb* q, Scalar a, Scalar b,
                     const Limb* curve);

}  // namespace isoforge::core
