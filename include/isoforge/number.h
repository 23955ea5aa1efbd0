/* Primes, scalars and elements as people write them, and random scalars.
 *
 * A number is a preset's name such as "sike-p434", decimal, hex after 0x, or an expression of + - * / ^ (or
 * **), brackets and primorial(n), such as "2^216 * 3^137 - 1". No part of it may be negative, inexact, or
 * longer than ISOFORGE_MAX_NUMBER_BITS, and a divisor has at most 64 bits. In bytes, a number is
 * little-endian.
 *
 * These calls allocate. The time of those that read or write text depends on the value, so they are for
 * public values. */
#ifndef ISOFORGE_NUMBER_H
#define ISOFORGE_NUMBER_H

#include <isoforge/field.h>

#define ISOFORGE_MAX_NUMBER_BITS 65536

/* *length is the room in `bytes`, which is all written, and then the length of the number, at least 1. If
 * that is more, the status is ISOFORGE_WRONG_LENGTH. `bytes` may be null if there is no room. */
ISOFORGE_API isoforge_status isoforge_number_from_text(uint8_t* bytes, size_t* length, const char* text);

/* As isoforge_field_create(). */
ISOFORGE_API isoforge_status isoforge_field_from_text(isoforge_field** field, const char* prime,
                                                      const isoforge_field_options* options);

/* An expression in the field, so that it is reduced and may be negative: "-1", "3/4" or, in Fp2, "5*i + 3".
 */
ISOFORGE_API isoforge_status isoforge_element_from_text(const isoforge_field* field, isoforge_element* r,
                                                        const char* text);

/* In decimal, as Sage prints it: "5*i + 3". isoforge_element_text_size() is room for any element and the zero
 * byte that ends it. */
ISOFORGE_API size_t isoforge_element_text_size(const isoforge_field* field);
ISOFORGE_API isoforge_status isoforge_element_to_text(const isoforge_field* field, char* text, size_t size,
                                                      const isoforge_element* a);

/* r = real + imaginary * i, from numbers below p of any length. In Fp the second must be zero. Only the
 * status, ISOFORGE_VALUE_OUT_OF_RANGE, reveals anything of them. */
ISOFORGE_API isoforge_status isoforge_element_from_parts(const isoforge_field* field, isoforge_element* r,
                                                         const uint8_t* real, size_t real_length,
                                                         const uint8_t* imaginary, size_t imaginary_length);

/* A uniform secret below a positive `bound`, from the system's generator. Both have `length` bytes, and they
 * must not overlap. The time is independent of the result. */
ISOFORGE_API isoforge_status isoforge_random_scalar(uint8_t* k, const uint8_t* bound, size_t length);

#endif
