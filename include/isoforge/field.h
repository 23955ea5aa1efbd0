/* Fp and Fp2 = Fp[i]/(i^2 + 1), for an odd prime given at run time.
 *
 * A field never changes once it is built, so threads may share it. Elements live in the caller's memory.
 * Data is checked where it comes in: the calls that return a status. The arithmetic checks nothing, cannot
 * fail and does not allocate. Its time and its memory accesses do not depend on elements or conditions.
 * An output may be the very same element as an input, unless its comment says otherwise. */
#ifndef ISOFORGE_FIELD_H
#define ISOFORGE_FIELD_H

#include <isoforge/status.h>
#include <stddef.h>
#include <stdint.h>

#define ISOFORGE_MAX_MODULUS_BITS 16384

/* A wide value may be a sum or difference of this many products. */
#define ISOFORGE_WIDE_CAPACITY (UINT32_C(1) << 28)

typedef struct isoforge_field isoforge_field;

/* isoforge_element_size() bytes, aligned for uint64_t. The layout is private to one field. Elements may be
 * copied with memcpy, and zero bytes are the element 0. An array of them has no gaps. */
typedef struct isoforge_element isoforge_element;

/* An unreduced product: isoforge_wide_size() bytes, under the same rules. */
typedef struct isoforge_wide isoforge_wide;

typedef enum isoforge_kernels {
    /* Generated where the processor has BMI2 and ADX and executable memory is granted, else portable. With
     * this choice alone, chains and isogenies also use AVX-512 IFMA where the processor has it. */
    ISOFORGE_KERNELS_AUTO = 0,
    ISOFORGE_KERNELS_PORTABLE = 1,
    /* Does not ask the processor, which must have BMI2 and ADX. It is for emulators that hide them. */
    ISOFORGE_KERNELS_GENERATED = 2,
} isoforge_kernels;

/* A polynomial modular number system for p = g^(coefficients / degree) / e - 1. An element is a polynomial
 * modulo X^coefficients - e, read at a root of X^degree - g. `isoforge inspect` lists the bases of a prime.
 */
typedef struct isoforge_pmns_basis {
    uint32_t degree; /* 1, or 2 for a basis of Fp2 itself, in which g is negative */
    uint32_t coefficients;
    uint32_t limbs; /* 64-bit words in a coefficient */
    uint32_t e;
    const uint8_t* g; /* its absolute value, little-endian */
    size_t g_length;
} isoforge_pmns_basis;

/* Set `size` to sizeof(isoforge_field_options). Zero in any other member asks for its default. */
typedef struct isoforge_field_options {
    size_t size;
    uint32_t degree;                 /* 1 for Fp, the default, or 2 for Fp2 */
    uint32_t kernels;                /* an isoforge_kernels */
    uint32_t skip_primality_test;    /* nonzero if the caller vouches for the modulus */
    const isoforge_pmns_basis* pmns; /* null for the Montgomery representation */
} isoforge_field_options;

/* Builds the field of a little-endian modulus. `options` may be null. On failure *field is null. */
ISOFORGE_API isoforge_status isoforge_field_create(isoforge_field** field, const uint8_t* modulus,
                                                   size_t length, const isoforge_field_options* options);
/* Accepts null. The field must outlive everything that was built on it. */
ISOFORGE_API void isoforge_field_destroy(isoforge_field* field);

ISOFORGE_API uint32_t isoforge_field_degree(const isoforge_field* field);
/* The kernels in use: never ISOFORGE_KERNELS_AUTO. */
ISOFORGE_API isoforge_kernels isoforge_field_kernels(const isoforge_field* field);
/* Writes p. `length` must be isoforge_encoded_size() / isoforge_field_degree(). */
ISOFORGE_API isoforge_status isoforge_field_modulus(const isoforge_field* field, uint8_t* bytes,
                                                    size_t length);
ISOFORGE_API size_t isoforge_element_size(const isoforge_field* field);
ISOFORGE_API size_t isoforge_wide_size(const isoforge_field* field);

/* Canonical bytes: the residue below p, little-endian, in as many bytes as p has. In Fp2, the real part and
 * then the imaginary part. `length` must be isoforge_encoded_size(). A value that is not below p sets r to
 * zero, and only the status reveals it. */
ISOFORGE_API size_t isoforge_encoded_size(const isoforge_field* field);
ISOFORGE_API isoforge_status isoforge_decode(const isoforge_field* field, isoforge_element* r,
                                             const uint8_t* bytes, size_t length);
ISOFORGE_API isoforge_status isoforge_encode(const isoforge_field* field, uint8_t* bytes, size_t length,
                                             const isoforge_element* a);

/* r = value mod p. */
ISOFORGE_API void isoforge_set_small(const isoforge_field* field, isoforge_element* r, uint32_t value);

ISOFORGE_API void isoforge_add(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                               const isoforge_element* b);
ISOFORGE_API void isoforge_sub(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                               const isoforge_element* b);
ISOFORGE_API void isoforge_negate(const isoforge_field* field, isoforge_element* r,
                                  const isoforge_element* a);
ISOFORGE_API void isoforge_halve(const isoforge_field* field, isoforge_element* r, const isoforge_element* a);
/* In Fp, a copy. */
ISOFORGE_API void isoforge_conjugate(const isoforge_field* field, isoforge_element* r,
                                     const isoforge_element* a);
ISOFORGE_API void isoforge_mul(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                               const isoforge_element* b);
ISOFORGE_API void isoforge_mul_small(const isoforge_field* field, isoforge_element* r,
                                     const isoforge_element* a, uint32_t factor);
ISOFORGE_API void isoforge_sqr(const isoforge_field* field, isoforge_element* r, const isoforge_element* a);

/* Lazy reduction: add up products, then reduce once. A wide value never overlaps an element. */
ISOFORGE_API void isoforge_mul_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_element* a,
                                    const isoforge_element* b);
ISOFORGE_API void isoforge_sqr_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_element* a);
ISOFORGE_API void isoforge_add_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_wide* a,
                                    const isoforge_wide* b);
ISOFORGE_API void isoforge_sub_wide(const isoforge_field* field, isoforge_wide* r, const isoforge_wide* a,
                                    const isoforge_wide* b);
ISOFORGE_API void isoforge_reduce(const isoforge_field* field, isoforge_element* r, const isoforge_wide* a);

/* The inverse of zero is zero. Returns 0 in that case, and 1 otherwise. */
ISOFORGE_API int isoforge_invert(const isoforge_field* field, isoforge_element* r, const isoforge_element* a);
/* Inverts an array for one inversion and three products an element. Zeros give zero. r must not overlap a. */
ISOFORGE_API void isoforge_invert_many(const isoforge_field* field, isoforge_element* r,
                                       const isoforge_element* a, size_t count);

/* r = a^exponent, with 0^0 = 1. The exponent is little-endian, and only its length affects the time. */
ISOFORGE_API void isoforge_pow(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                               const uint8_t* exponent, size_t length);

/* Predicates return 1 or 0. Zero is a square. */
ISOFORGE_API int isoforge_is_zero(const isoforge_field* field, const isoforge_element* a);
ISOFORGE_API int isoforge_equal(const isoforge_field* field, const isoforge_element* a,
                                const isoforge_element* b);
ISOFORGE_API int isoforge_is_square(const isoforge_field* field, const isoforge_element* a);

/* The root whose real part is even, or whose imaginary part is even if the real part is zero. Returns 1, or
 * returns 0 and sets r to zero if a is not a square. */
ISOFORGE_API int isoforge_sqrt(const isoforge_field* field, isoforge_element* r, const isoforge_element* a);

/* r = condition ? a : b. Any nonzero condition is true. */
ISOFORGE_API void isoforge_select(const isoforge_field* field, isoforge_element* r, const isoforge_element* a,
                                  const isoforge_element* b, int condition);
ISOFORGE_API void isoforge_swap_if(const isoforge_field* field, isoforge_element* a, isoforge_element* b,
                                   int condition);

#endif
