/* Full points (x, y) of the curves y^2 = x^3 + A x^2 + x, with the whole group law. Unlike the x-only points
 * of <isoforge/curve.h>, whose rules hold here too, they never lie on the twist. */
#ifndef ISOFORGE_POINT_H
#define ISOFORGE_POINT_H

#include <isoforge/curve.h>

/* Projective, and in the caller's memory, aligned for uint64_t. It may be copied with memcpy, and an array of
 * them has no gaps. A point does not know its curve. */
typedef struct isoforge_full_point isoforge_full_point;

ISOFORGE_API size_t isoforge_full_point_size(const isoforge_field* field);

/* The three calls below return ISOFORGE_NOT_ON_CURVE for a point that is not, and then write infinity. Only
 * the status reveals it. */
ISOFORGE_API isoforge_status isoforge_full_point_set(const isoforge_field* field, isoforge_full_point* r,
                                                     const isoforge_element* x, const isoforge_element* y,
                                                     const isoforge_curve* curve);
/* The point above an x-only one whose y is that of isoforge_point_y(). Infinity lifts to infinity. */
ISOFORGE_API isoforge_status isoforge_lift(const isoforge_field* field, isoforge_full_point* r,
                                           const isoforge_point* p, const isoforge_curve* curve);
/* From three x-only points P, Q and P - Q to two full points with that difference, for one square root. The
 * status is ISOFORGE_NOT_A_BASIS if the third point is neither P - Q nor P + Q. */
ISOFORGE_API isoforge_status isoforge_lift_basis(const isoforge_field* field, isoforge_full_point* r,
                                                 const isoforge_point* basis, const isoforge_curve* curve);

/* The other way: from one point to its x, and from two points to P, Q and P - Q. */
ISOFORGE_API void isoforge_project(const isoforge_field* field, isoforge_point* r,
                                   const isoforge_full_point* p);
ISOFORGE_API void isoforge_project_basis(const isoforge_field* field, isoforge_point* basis,
                                         const isoforge_full_point* points, const isoforge_curve* curve);

ISOFORGE_API void isoforge_full_point_set_infinity(const isoforge_field* field, isoforge_full_point* r);
/* Returns 1, or returns 0 and sets both to zero at infinity. */
ISOFORGE_API int isoforge_full_point_xy(const isoforge_field* field, isoforge_element* x, isoforge_element* y,
                                        const isoforge_full_point* p);

/* Predicates return 1 or 0. */
ISOFORGE_API int isoforge_full_point_is_infinity(const isoforge_field* field, const isoforge_full_point* p);
ISOFORGE_API int isoforge_full_point_equal(const isoforge_field* field, const isoforge_full_point* p,
                                           const isoforge_full_point* q);
ISOFORGE_API int isoforge_full_point_is_on_curve(const isoforge_field* field, const isoforge_full_point* p,
                                                 const isoforge_curve* curve);
/* r = condition ? p : q. */
ISOFORGE_API void isoforge_full_point_select(const isoforge_field* field, isoforge_full_point* r,
                                             const isoforge_full_point* p, const isoforge_full_point* q,
                                             int condition);

/* The group law has no exceptions: equal points, opposite points and infinity are all right. */
ISOFORGE_API void isoforge_full_point_negate(const isoforge_field* field, isoforge_full_point* r,
                                             const isoforge_full_point* p);
ISOFORGE_API void isoforge_full_point_add(const isoforge_field* field, isoforge_full_point* r,
                                          const isoforge_full_point* p, const isoforge_full_point* q,
                                          const isoforge_curve* curve);
ISOFORGE_API void isoforge_full_point_sub(const isoforge_field* field, isoforge_full_point* r,
                                          const isoforge_full_point* p, const isoforge_full_point* q,
                                          const isoforge_curve* curve);
/* r = [k]P. */
ISOFORGE_API void isoforge_full_point_mul(const isoforge_field* field, isoforge_full_point* r,
                                          const isoforge_full_point* p, const uint8_t* k, size_t bits,
                                          const isoforge_curve* curve);

/* r = [a]P + [b]Q, for public scalars and points, in about the time of one multiplication. */
ISOFORGE_API void isoforge_full_point_combine_vartime(const isoforge_field* field, isoforge_full_point* r,
                                                      const isoforge_full_point* p,
                                                      const isoforge_full_point* q, const uint8_t* a,
                                                      const uint8_t* b, size_t bits,
                                                      const isoforge_curve* curve);

#endif
