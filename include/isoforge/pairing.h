/* The Weil and Tate pairings, and discrete logarithms in groups of smooth order.
 *
 * With f_P the monic function of the divisor N (P) - N (infinity), and q the size of the field, the Weil
 * pairing is (-1)^N f_P(Q) / f_Q(P), and the Tate pairing f_P(Q)^((q - 1) / N). These are PARI's conventions;
 * other systems may give the inverse. Integers are little-endian. After a failure the outputs mean nothing.
 * The calls that end in _vartime allocate. */
#ifndef ISOFORGE_PAIRING_H
#define ISOFORGE_PAIRING_H

#include <isoforge/point.h>

/* For any order N, on any curve over Fp or Fp2, and for all points: dependent ones and infinity too.
 *   ISOFORGE_INVALID_ORDER       N is zero, or has more bits than 2q
 *   ISOFORGE_NOT_ON_CURVE        a point is not on the curve
 *   ISOFORGE_NO_ROOTS_OF_UNITY   for Tate: N does not divide q - 1
 *   ISOFORGE_WRONG_ORDER         N does not kill P or, for Weil, Q */
ISOFORGE_API isoforge_status isoforge_weil_vartime(const isoforge_field* field, isoforge_element* r,
                                                   const isoforge_full_point* p, const isoforge_full_point* q,
                                                   const uint8_t* order, size_t length,
                                                   const isoforge_curve* curve);
ISOFORGE_API isoforge_status isoforge_tate_vartime(const isoforge_field* field, isoforge_element* r,
                                                   const isoforge_full_point* p, const isoforge_full_point* q,
                                                   const uint8_t* order, size_t length,
                                                   const isoforge_curve* curve);

/* The same for N = 2^e, from the three x-only points P, Q and P - Q of the curve. Only the status reveals
 * anything of them.
 *   ISOFORGE_INVALID_ORDER  the field is no Fp2, or N is 1 or does not divide p + 1
 *   ISOFORGE_WRONG_ORDER    the order of P or, for Weil, of Q is not exactly N
 *   ISOFORGE_NOT_A_BASIS    the third point is not their difference, or is infinity; or for Tate, Q is
 * infinity or (0, 0) */
ISOFORGE_API isoforge_status isoforge_weil_x(const isoforge_field* field, isoforge_element* r,
                                             const isoforge_point* points, uint32_t e,
                                             const isoforge_curve* curve);
ISOFORGE_API isoforge_status isoforge_tate_x(const isoforge_field* field, isoforge_element* r,
                                             const isoforge_point* points, uint32_t e,
                                             const isoforge_curve* curve);

/* The k below N with base^k = value, or ISOFORGE_NOT_IN_GROUP. N is the product of `count` powers of distinct
 * primes, and exactly the order of the base, or there is ISOFORGE_WRONG_ORDER. `length` bytes must hold N
 * - 1. The time and the memory grow with the square root of the largest prime. */
ISOFORGE_API isoforge_status isoforge_log_vartime(const isoforge_field* field, uint8_t* k, size_t length,
                                                  const isoforge_element* value, const isoforge_element* base,
                                                  const isoforge_prime_power* order, size_t count);
/* The j and k below N with point = [j]P + [k]Q, where `basis` is the two points P and Q.
 *   ISOFORGE_WRONG_ORDER   N does not kill P or Q
 *   ISOFORGE_NOT_IN_GROUP  N does not kill the point
 *   ISOFORGE_NOT_A_BASIS   P and Q do not generate the N-torsion */
ISOFORGE_API isoforge_status isoforge_coordinates_vartime(const isoforge_field* field, uint8_t* j, uint8_t* k,
                                                          size_t length, const isoforge_full_point* point,
                                                          const isoforge_full_point* basis,
                                                          const isoforge_prime_power* order, size_t count,
                                                          const isoforge_curve* curve);

#endif
