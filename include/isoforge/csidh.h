/* CSIDH (Castryck, Lange, Martindale, Panny and Renes) and CTIDH, in libisoforge-protocols.
 *
 * It takes any prime p = 2^f m - 1 with f >= 2 and an odd m > 1 whose primes are below 2^20. A secret key is
 * one exponent for each of those primes l_i, in ascending order. A positive one takes kernels with y in Fp,
 * and a negative one kernels on the twist. A public key is the canonical bytes of A, for the curve
 * y^2 = x^3 + A x^2 + x. The result of an exchange is such a key too: hash it before use.
 *
 * A handle takes one caller at a time. Its calls allocate, and draw on the system's random generator. */
#ifndef ISOFORGE_CSIDH_H
#define ISOFORGE_CSIDH_H

#include <isoforge/isogeny.h>

#define ISOFORGE_CSIDH_MAX_EXPONENT 1000

typedef struct isoforge_csidh isoforge_csidh;

typedef enum isoforge_csidh_variant {
    /* Branches and addresses depend on the prime, the key space, the public key, and coins whose distribution
     * is the same for every secret key in the space. It uses dummy steps, so it does not resist faults. */
    ISOFORGE_CSIDH_CONSTANT_TIME = 0,
    /* Its time reveals the exponents. A handle of isoforge_csidh_create() takes any up to
     * ISOFORGE_CSIDH_MAX_EXPONENT, whatever the bound. */
    ISOFORGE_CSIDH_FAST = 1,
} isoforge_csidh_variant;

/* Set `size` to sizeof(isoforge_csidh_options). Zero in any other member asks for its default. */
typedef struct isoforge_csidh_options {
    size_t size;
    uint32_t variant; /* an isoforge_csidh_variant */
    uint32_t bound;   /* secret exponents lie in [-bound, bound]; the default is 5 */
    uint32_t threads; /* the most OpenMP threads to use in an action; the default is 1 */
    uint32_t method;  /* an isoforge_method, for every isogeny */
} isoforge_csidh_options;

/* A key space. The primes fall into batches of neighbours, and in each batch the absolute values of a key's
 * exponents add up to at most its bound. A batch of one prime is a bound for that prime. */
typedef struct isoforge_csidh_space {
    const uint32_t* primes; /* odd primes of p + 1, ascending; null for all of them */
    size_t prime_count;
    const uint32_t* batch_sizes; /* positive, and adding up to the number of primes; null for all ones */
    const uint32_t* bounds;      /* from 0 to ISOFORGE_CSIDH_MAX_EXPONENT; null for that of the options */
    size_t batch_count;          /* the length of those two, where they are not null */
} isoforge_csidh_space;

/* The bytes of keys. A public key of either other library is A 2^(8n) mod p, as n little-endian bytes that
 * fill whole 64-bit words. */
typedef enum isoforge_key_format {
    ISOFORGE_KEYS_NATIVE = 0,    /* an exponent is two bytes, little-endian */
    ISOFORGE_KEYS_HIGHCTIDH = 1, /* a signed byte */
    ISOFORGE_KEYS_CIRCL = 2,     /* a signed nibble, the high one first */
} isoforge_key_format;

/* In these calls `options` may be null, and on failure *csidh is null. */
ISOFORGE_API isoforge_status isoforge_csidh_create(isoforge_csidh** csidh, const isoforge_field* field,
                                                   const isoforge_csidh_options* options);
/* In a key space, which it copies. ISOFORGE_INVALID_BATCHES if that does not fit the prime. */
ISOFORGE_API isoforge_status isoforge_csidh_create_in(isoforge_csidh** csidh, const isoforge_field* field,
                                                      const isoforge_csidh_space* space,
                                                      const isoforge_csidh_options* options);
/* In one of highctidh's sets: 511, 512, 1024 or 2048. With a null field, the handle builds its own. */
ISOFORGE_API isoforge_status isoforge_ctidh_create(isoforge_csidh** csidh, const isoforge_field* field,
                                                   uint32_t set, const isoforge_csidh_options* options);
/* With the field, primes and options of `like`, in a space of at least 2^bits keys whose batches and bounds
 * make the constant-time action fast. It measures this machine, so two calls may differ: plan once, and share
 * the space. ISOFORGE_INVALID_OPTION if the primes cannot give that many keys. */
ISOFORGE_API isoforge_status isoforge_csidh_create_planned(isoforge_csidh** csidh, const isoforge_csidh* like,
                                                           double bits);
/* Accepts null. */
ISOFORGE_API void isoforge_csidh_destroy(isoforge_csidh* csidh);

/* The primes l_i, ascending. The array lasts as long as the handle. */
ISOFORGE_API size_t isoforge_csidh_prime_count(const isoforge_csidh* csidh);
ISOFORGE_API const uint32_t* isoforge_csidh_primes(const isoforge_csidh* csidh);
/* These last as long as the handle too. No member of the space is null. */
ISOFORGE_API const isoforge_field* isoforge_csidh_field(const isoforge_csidh* csidh);
ISOFORGE_API const isoforge_csidh_space* isoforge_csidh_key_space(const isoforge_csidh* csidh);
/* log2 of the number of keys. */
ISOFORGE_API double isoforge_csidh_key_bits(const isoforge_csidh* csidh);

/* Below, `count` must be isoforge_csidh_prime_count(), and `length` isoforge_encoded_size(). */

/* A uniform key of the space, drawn in constant time. */
ISOFORGE_API isoforge_status isoforge_csidh_generate_secret(isoforge_csidh* csidh, int16_t* secret,
                                                            size_t count);

/* ISOFORGE_OK for a curve that it proves supersingular, with A^2 - 4 not a square. Otherwise
 * ISOFORGE_VALUE_OUT_OF_RANGE, ISOFORGE_SINGULAR_CURVE, ISOFORGE_NOT_SUPERSINGULAR or ISOFORGE_OUTSIDE_ORBIT.
 */
ISOFORGE_API isoforge_status isoforge_csidh_validate(isoforge_csidh* csidh, const uint8_t* key,
                                                     size_t length);

/* Validates `key` and applies the secret to it. A null key is the curve A = 0, which gives the secret's own
 * public key. `result` may be `key`, and is left alone on failure. From 272 bits up it validates by one
 * random point, which an ordinary curve passes with a chance below 2^-128. A secret outside the space gives
 * ISOFORGE_OUTSIDE_KEY_SPACE, or ISOFORGE_EXPONENT_OUT_OF_RANGE where each batch is one prime. */
ISOFORGE_API isoforge_status isoforge_csidh_act(isoforge_csidh* csidh, uint8_t* result, const uint8_t* key,
                                                size_t length, const int16_t* secret, size_t count);

/* The `size` of a public and of a secret key in a format, or 0 for an unknown one. */
ISOFORGE_API size_t isoforge_csidh_key_size(const isoforge_csidh* csidh, isoforge_key_format format);
ISOFORGE_API size_t isoforge_csidh_secret_size(const isoforge_csidh* csidh, isoforge_key_format format);

/* Validates the key as an action does. From 64 bits up, one that is valid only in another format or byte
 * order gives ISOFORGE_OTHER_KEY_ENCODING. */
ISOFORGE_API isoforge_status isoforge_csidh_import_key(isoforge_csidh* csidh, uint8_t* key, size_t length,
                                                       const uint8_t* bytes, size_t size,
                                                       isoforge_key_format format);
/* In constant time, so it also takes the result of an exchange. */
ISOFORGE_API isoforge_status isoforge_csidh_export_key(isoforge_csidh* csidh, uint8_t* bytes, size_t size,
                                                       const uint8_t* key, size_t length,
                                                       isoforge_key_format format);
/* Both take constant time. The size of another format gives ISOFORGE_OTHER_KEY_ENCODING, and an exponent that
 * does not fit ISOFORGE_EXPONENT_OUT_OF_RANGE. */
ISOFORGE_API isoforge_status isoforge_csidh_import_secret(isoforge_csidh* csidh, int16_t* secret,
                                                          size_t count, const uint8_t* bytes, size_t size,
                                                          isoforge_key_format format);
ISOFORGE_API isoforge_status isoforge_csidh_export_secret(isoforge_csidh* csidh, uint8_t* bytes, size_t size,
                                                          const int16_t* secret, size_t count,
                                                          isoforge_key_format format);

#endif
