// <isoforge/point.h>.
#include "host/library/curve/boundary.hpp"
#include "host/library/curve/full_point.hpp"

using namespace isoforge::core;

size_t isoforge_full_point_size(const isoforge_field* field) {
    return full_point_limbs(unwrap(field)) * sizeof(Limb);
}

isoforge_status isoforge_full_point_set(const isoforge_field* field, isoforge_full_point* r,
                                        const isoforge_element* x, const isoforge_element* y,
                                        const isoforge_curve* curve) {
    if (is_any_null(field, r, x, y, curve)) return ISOFORGE_NULL_POINTER;
    set_full_point(unwrap(field), unwrap(r), unwrap(x), unwrap(y));
    const Mask fits = is_full_point_on_curve(unwrap(field), unwrap(r), unwrap(curve));
    set_full_infinity_if(unwrap(field), unwrap(r), ~fits);
    return status_unless(fits, ISOFORGE_NOT_ON_CURVE);
}

isoforge_status isoforge_lift(const isoforge_field* field, isoforge_full_point* r, const isoforge_point* p,
                              const isoforge_curve* curve) {
    if (is_any_null(field, r, p, curve)) return ISOFORGE_NULL_POINTER;
    return status_unless(lift_point(unwrap(field), unwrap(r), unwrap(p), unwrap(curve)),
                         ISOFORGE_NOT_ON_CURVE);
}

isoforge_status isoforge_lift_basis(const isoforge_field* field, isoforge_full_point* r,
                                    const isoforge_point* basis, const isoforge_curve* curve) {
    if (is_any_null(field, r, basis, curve)) return ISOFORGE_NULL_POINTER;
    return lift_basis(unwrap(field), unwrap(r), unwrap(basis), unwrap(curve));
}

void isoforge_project(const isoforge_field* field, isoforge_point* r, const isoforge_full_point* p) {
    project_point(unwrap(field), unwrap(r), unwrap(p));
}

void isoforge_project_basis(const isoforge_field* field, isoforge_point* basis,
                            const isoforge_full_point* points, const isoforge_curve* curve) {
    const Field& f = unwrap(field);
    project_basis(f, unwrap(basis), unwrap(points), unwrap(points) + full_point_limbs(f), unwrap(curve));
}

void isoforge_full_point_set_infinity(const isoforge_field* field, isoforge_full_point* r) {
    set_full_infinity(unwrap(field), unwrap(r));
}

int isoforge_full_point_xy(const isoforge_field* field, isoforge_element* x, isoforge_element* y,
                           const isoforge_full_point* p) {
    return to_condition(affine_xy(unwrap(field), unwrap(x), unwrap(y), unwrap(p)));
}

int isoforge_full_point_is_infinity(const isoforge_field* field, const isoforge_full_point* p) {
    return to_condition(is_full_infinity(unwrap(field), unwrap(p)));
}

int isoforge_full_point_equal(const isoforge_field* field, const isoforge_full_point* p,
                              const isoforge_full_point* q) {
    return to_condition(full_points_equal(unwrap(field), unwrap(p), unwrap(q)));
}

int isoforge_full_point_is_on_curve(const isoforge_field* field, const isoforge_full_point* p,
                                    const isoforge_curve* curve) {
    return to_condition(is_full_point_on_curve(unwrap(field), unwrap(p), unwrap(curve)));
}

void isoforge_full_point_select(const isoforge_field* field, isoforge_full_point* r,
                                const isoforge_full_point* p, const isoforge_full_point* q, int condition) {
    select_limbs(unwrap(r), unwrap(p), unwrap(q), full_point_limbs(unwrap(field)), to_mask(condition));
}

void isoforge_full_point_negate(const isoforge_field* field, isoforge_full_point* r,
                                const isoforge_full_point* p) {
    negate_full_point(unwrap(field), unwrap(r), unwrap(p));
}

void isoforge_full_point_add(const isoforge_field* field, isoforge_full_point* r,
                             const isoforge_full_point* p, const isoforge_full_point* q,
                             const isoforge_curve* curve) {
    add_full_points(unwrap(field), unwrap(r), unwrap(p), unwrap(q), unwrap(curve));
}

void isoforge_full_point_sub(const isoforge_field* field, isoforge_full_point* r,
                             const isoforge_full_point* p, const isoforge_full_point* q,
                             const isoforge_curve* curve) {
    subtract_full_points(unwrap(field), unwrap(r), unwrap(p), unwrap(q), unwrap(curve));
}

void isoforge_full_point_mul(const isoforge_field* field, isoforge_full_point* r,
                             const isoforge_full_point* p, const uint8_t* k, size_t bits,
                             const isoforge_curve* curve) {
    multiply_full_point(unwrap(field), unwrap(r), unwrap(p), {k, bits}, unwrap(curve));
}

void isoforge_full_point_combine_vartime(const isoforge_field* field, isoforge_full_point* r,
                                         const isoforge_full_point* p, const isoforge_full_point* q,
                                         const uint8_t* a, const uint8_t* b, size_t bits,
                                         const isoforge_curve* curve) {
    combine_vartime(unwrap(field), unwrap(r), unwrap(p), unwrap(q), {a, bits}, {b, bits}, unwrap(curve));
}
