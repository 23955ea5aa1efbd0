/* Montgomery curves y^2 = x^3 + A x^2 + x, and their points by x alone, so that P and -P are one point.
 *
 * Any x in the field is a point of the curve or of its quadratic twist, and every call works on both. The
 * rules of <isoforge/field.h> hold: a call that returns no status checks nothing, cannot fail and does not
 * allocate; an output may be the very same object as an input; and the time does not depend on curves, points
 * or the bits of a scalar, unless the name ends in _vartime. Scalars are little-endian, and a call reads
 * their lowest `bits` bits. */
#ifndef ISOFORGE_CURVE_H
#define ISOFORGE_CURVE_H

#include <isoforge/field.h>

#define ISOFORGE_MAX_CHAIN_SCALAR (UINT32_C(1) << 26)

/* Both are projective, and live in the caller's memory, aligned for uint64_t. They may be copied with memcpy,
 * and an array of them has no gaps. */
typedef struct isoforge_curve isoforge_curve;
typedef struct isoforge_point isoforge_point;

typedef struct isoforge_prime_power {
    uint32_t prime;
    uint32_t exponent;
} isoforge_prime_power;

ISOFORGE_API size_t isoforge_curve_size(const isoforge_field* field);
ISOFORGE_API size_t isoforge_point_size(const isoforge_field* field);

/* The curve of the coefficient A. Only the status reveals whether it is singular. */
ISOFORGE_API isoforge_status isoforge_curve_set(const isoforge_field* field, isoforge_curve* curve,
                                                const isoforge_element* a);
/* The curve on which `difference` is P - Q. It counts as singular if one of the three is infinity or (0, 0).
 */
ISOFORGE_API isoforge_status isoforge_curve_through(const isoforge_field* field, isoforge_curve* curve,
                                                    const isoforge_point* p, const isoforge_point* q,
                                                    const isoforge_point* difference);
/* The curve of a j-invariant whose A is least, by its imaginary and then its real part. Both calls allocate,
 * and return ISOFORGE_NO_MONTGOMERY_MODEL if the field has none. */
ISOFORGE_API isoforge_status isoforge_curve_from_j_vartime(const isoforge_field* field, isoforge_curve* curve,
                                                           const isoforge_element* j);
/* A model of y^2 = x^3 + a x + b, in the coordinate (x - root) / scale. If `scale` is a square, y becomes
 * y / sqrt(scale)^3. Only where no model has such a scale do the points lie on the twist. */
ISOFORGE_API isoforge_status isoforge_curve_from_weierstrass_vartime(
    const isoforge_field* field, isoforge_curve* curve, isoforge_element* root, isoforge_element* scale,
    const isoforge_element* a, const isoforge_element* b);
/* Returns 1 or 0. It tries points that depend on the curve: so many that no ordinary curve is expected to
 * pass. */
ISOFORGE_API int isoforge_curve_is_supersingular_vartime(const isoforge_field* field,
                                                         const isoforge_curve* curve);
ISOFORGE_API void isoforge_curve_coefficient(const isoforge_field* field, isoforge_element* a,
                                             const isoforge_curve* curve);
ISOFORGE_API void isoforge_curve_j_invariant(const isoforge_field* field, isoforge_element* j,
                                             const isoforge_curve* curve);
/* r = condition ? a : b. */
ISOFORGE_API void isoforge_curve_select(const isoforge_field* field, isoforge_curve* r,
                                        const isoforge_curve* a, const isoforge_curve* b, int condition);

/* Carries `count` points, which may be none, along an isomorphism from one curve to another or to its twist.
 * The same two curves always give the same map. */
ISOFORGE_API isoforge_status isoforge_isomorphism_vartime(const isoforge_field* field, isoforge_point* images,
                                                          const isoforge_point* points, size_t count,
                                                          const isoforge_curve* from,
                                                          const isoforge_curve* to);

ISOFORGE_API void isoforge_point_set(const isoforge_field* field, isoforge_point* r,
                                     const isoforge_element* x);
ISOFORGE_API void isoforge_point_set_infinity(const isoforge_field* field, isoforge_point* r);
/* Returns 1, or returns 0 and sets x to zero at infinity. */
ISOFORGE_API int isoforge_point_x(const isoforge_field* field, isoforge_element* x, const isoforge_point* p);
/* The y that isoforge_sqrt() picks. Returns 1, or returns 0 and sets y to zero at infinity and on the twist.
 */
ISOFORGE_API int isoforge_point_y(const isoforge_field* field, isoforge_element* y, const isoforge_point* p,
                                  const isoforge_curve* curve);

/* Predicates return 1 or 0. Points of order 1 and 2 count as on the curve. */
ISOFORGE_API int isoforge_point_is_infinity(const isoforge_field* field, const isoforge_point* p);
ISOFORGE_API int isoforge_point_equal(const isoforge_field* field, const isoforge_point* p,
                                      const isoforge_point* q);
ISOFORGE_API int isoforge_point_is_on_curve(const isoforge_field* field, const isoforge_point* p,
                                            const isoforge_curve* curve);

/* r = condition ? p : q. */
ISOFORGE_API void isoforge_point_select(const isoforge_field* field, isoforge_point* r,
                                        const isoforge_point* p, const isoforge_point* q, int condition);
ISOFORGE_API void isoforge_point_swap_if(const isoforge_field* field, isoforge_point* p, isoforge_point* q,
                                         int condition);

ISOFORGE_API void isoforge_xdbl(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                                const isoforge_curve* curve);
/* r = P + Q. If the difference P - Q is infinity or (0, 0), r is undefined: it tests as infinity, as does all
 * that is computed from it. */
ISOFORGE_API void isoforge_xadd(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                                const isoforge_point* q, const isoforge_point* difference);
/* One of P + Q and P - Q. Returns 0 if P = Q, if either is infinity, or if just one is on the twist. */
ISOFORGE_API int isoforge_point_difference(const isoforge_field* field, isoforge_point* r,
                                           const isoforge_point* p, const isoforge_point* q,
                                           const isoforge_curve* curve);

/* r = [k]P, for every point. */
ISOFORGE_API void isoforge_ladder(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                                  const uint8_t* k, size_t bits, const isoforge_curve* curve);
/* r = P + [k]Q. No P + [m]Q may be infinity or (0, 0), and none is for a basis of an order above 2. */
ISOFORGE_API void isoforge_ladder3(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                                   const isoforge_point* q, const isoforge_point* difference,
                                   const uint8_t* k, size_t bits, const isoforge_curve* curve);
/* r = [a]P + [b]Q. None of P, Q, P + Q and P - Q may be infinity or (0, 0). */
ISOFORGE_API void isoforge_ladder2d(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                                    const isoforge_point* q, const isoforge_point* difference,
                                    const uint8_t* a, const uint8_t* b, size_t bits,
                                    const isoforge_curve* curve);

/* A differential addition chain for a public k, from 3 to ISOFORGE_MAX_CHAIN_SCALAR. Find it once, and it
 * multiplies about a quarter faster than a ladder. */
ISOFORGE_API isoforge_status isoforge_addition_chain(uint64_t* chain, uint32_t k);
/* r = [k]P. If [m]P is infinity or (0, 0) for some 0 < m < k, r may be undefined, as from isoforge_xadd(). */
ISOFORGE_API void isoforge_multiply_by_chain(const isoforge_field* field, isoforge_point* r,
                                             const isoforge_point* p, uint64_t chain,
                                             const isoforge_curve* curve);

/* ISOFORGE_OK if the order of P is exactly the product of `count` powers, and ISOFORGE_WRONG_ORDER if not.
 * Their primes must be distinct, and their exponents positive. */
ISOFORGE_API isoforge_status isoforge_check_order_vartime(const isoforge_field* field,
                                                          const isoforge_point* p,
                                                          const isoforge_prime_power* order, size_t count,
                                                          const isoforge_curve* curve);

/* The order of P, given a multiple of it such as p + 1, as `count` powers of distinct primes. Writes the
 * exponent of each of those primes, which may be 0. ISOFORGE_WRONG_ORDER if that is no multiple. */
ISOFORGE_API isoforge_status isoforge_point_order_vartime(const isoforge_field* field, uint32_t* exponents,
                                                          const isoforge_point* p,
                                                          const isoforge_prime_power* multiple, size_t count,
                                                          const isoforge_curve* curve);

/* The next point of a reproducible sequence, on the curve or on its twist. It advances *seed. The sequence is
 * predictable, so it is no source of secrets. */
ISOFORGE_API isoforge_status isoforge_sample_point_vartime(const isoforge_field* field, isoforge_point* r,
                                                           const isoforge_curve* curve, int on_twist,
                                                           uint64_t* seed);

/* A point whose order is N, the product of `count` powers, from that sequence. The largest order on the
 * curve, or on its twist, must be cofactor N. */
ISOFORGE_API isoforge_status isoforge_point_of_order_vartime(const isoforge_field* field, isoforge_point* r,
                                                             const isoforge_prime_power* order, size_t count,
                                                             const uint8_t* cofactor, size_t cofactor_bits,
                                                             const isoforge_curve* curve, int on_twist,
                                                             uint64_t* seed);

/* Writes three points, P, Q and P - Q: a basis of the N-torsion, where N is the product of `count` powers.
 * The group of the curve, or of its twist, must be (Z / (cofactor N))^2. If N is even, Q lies above (0, 0).
 * A null cofactor is a supersingular curve's. It advances *seed. The time grows with the primes' sum. */
ISOFORGE_API isoforge_status isoforge_torsion_basis_vartime(
    const isoforge_field* field, isoforge_point* basis, const isoforge_prime_power* order, size_t count,
    const uint8_t* cofactor, size_t cofactor_bits, const isoforge_curve* curve, int on_twist, uint64_t* seed);

/* The same for N = 2^e, far faster, and with no seed: the basis depends on A alone, and is SQIsign's on its
 * primes. The field must be Fp2 and 2^e must divide p + 1, or there is ISOFORGE_NO_SUCH_POINT. The curve must
 * be supersingular, which is not checked. The hint, which may be null, spares the second call the search. */
ISOFORGE_API isoforge_status isoforge_two_torsion_basis_vartime(const isoforge_field* field,
                                                                isoforge_point* basis, uint8_t* hint,
                                                                uint32_t e, const isoforge_curve* curve);
/* Another hint gives another basis, or ISOFORGE_INVALID_HINT. */
ISOFORGE_API isoforge_status isoforge_two_torsion_from_hint_vartime(const isoforge_field* field,
                                                                    isoforge_point* basis, uint8_t hint,
                                                                    uint32_t e, const isoforge_curve* curve);

#endif
