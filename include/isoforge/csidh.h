/* CSIDH (Castryck, Lange, Martindale, Panny and Renes), in libisoforge-protocols.
 *
 * It takes any prime p = 4 l_1 ... l_n - 1 with distinct odd primes l_i. A secret key is one exponent for
 * each l_i, in ascending order of the primes. A positive one takes kernels with y in Fp, and a negative one
 * kernels on the twist. A public key is the canonical bytes of A, for the curve y^2 = x^3 + A x^2 + x. The
 * result of an exchange is such a key too: hash it before use.
 *
 * A handle takes one caller at a time. Its calls allocate, and draw on the system's random generator. */
#ifndef ISOFORGE_CSIDH_H
#define ISOFORGE_CSIDH_H

#include <isoforge/isogeny.h>

#define ISOFORGE_CSIDH_MAX_EXPONENT 1000

typedef struct isoforge_csidh isoforge_csidh;

typedef enum isoforge_csidh_variant {
    /* Branches and addresses depend on the prime, the bound, the public key, and coins whose distribution is
     * the same for every secret key within the bound. It uses dummy steps, so it does not resist faults. */
    ISOFORGE_CSIDH_CONSTANT_TIME = 0,
    /* Its time reveals the exponents. It takes any up to ISOFORGE_CSIDH_MAX_EXPONENT, whatever the bound. */
    ISOFORGE_CSIDH_FAST = 1,
} isoforge_csidh_variant;

/* Set `size` to sizeof(isoforge_csidh_options). Zero in any other member asks for its default. */
typedef struct isoforge_csidh_options {
    size_t size;
    uint32_t variant; /* an isoforge_csidh_variant */
    uint32_t bound;   /* secret exponents lie in [-bound, bound]; the default is 5 */
    uint32_t threads; /* the most OpenMP threads to use in an isogeny; the default is 1 */
    uint32_t method;  /* an isoforge_method, for every isogeny */
} isoforge_csidh_options;

/* `options` may be null. On failure *csidh is null. */
ISOFORGE_API isoforge_status isoforge_csidh_create(isoforge_csidh** csidh, const isoforge_field* field,
                                                   const isoforge_csidh_options* options);
/* Accepts null. */
ISOFORGE_API void isoforge_csidh_destroy(isoforge_csidh* csidh);

/* The primes l_i, ascending. The array lasts as long as the handle. */
ISOFORGE_API size_t isoforge_csidh_prime_count(const isoforge_csidh* csidh);
ISOFORGE_API const uint32_t* isoforge_csidh_primes(const isoforge_csidh* csidh);

/* Below, `count` must be isoforge_csidh_prime_count(), and `length` isoforge_encoded_size(). */

/* Uniform exponents within the bound. */
ISOFORGE_API isoforge_status isoforge_csidh_generate_secret(isoforge_csidh* csidh, int16_t* secret,
                                                            size_t count);

/* ISOFORGE_OK for a supersingular curve. Otherwise ISOFORGE_VALUE_OUT_OF_RANGE, ISOFORGE_SINGULAR_CURVE or
 * ISOFORGE_NOT_SUPERSINGULAR. */
ISOFORGE_API isoforge_status isoforge_csidh_validate(isoforge_csidh* csidh, const uint8_t* key,
                                                     size_t length);

/* Validates `key` and applies the secret to it. A null key is the curve A = 0, which gives the secret's own
 * public key. `result` may be `key`, and is left alone on failure. */
ISOFORGE_API isoforge_status isoforge_csidh_act(isoforge_csidh* csidh, uint8_t* result, const uint8_t* key,
                                                size_t length, const int16_t* secret, size_t count);

#endif
