/* SIDH (Jao and De Feo) and eSIDH (Cervantes-Vazquez, Ochoa-Jimenez and Rodriguez-Henriquez), in
 * libisoforge-protocols.
 *
 * BOTH ARE BROKEN: a public key gives its secret away in minutes. They are here as benchmarks only.
 *
 * They take Fp2 over any prime with a smooth part of p + 1, and start from y^2 = x^3 + 6x^2 + x with bases
 * that depend on the prime alone. Alice's degree is the power of 2 in p + 1. A secret key is a little-endian
 * scalar with fewer bits than the degree has, or in eSIDH Bob's two of them in a row. A public key is the
 * canonical bytes of x(P), x(Q) and x(P - Q), and the shared secret those of a j-invariant.
 *
 * A handle takes one caller at a time. Only a status reveals anything of a secret key, and after a failure
 * the output means nothing. */
#ifndef ISOFORGE_SIDH_H
#define ISOFORGE_SIDH_H

#include <isoforge/chain.h>

typedef struct isoforge_sidh isoforge_sidh;

typedef enum isoforge_sidh_variant {
    /* Bob's degree is the part of p + 1 that is made of odd primes below 2^16. */
    ISOFORGE_SIDH_PLAIN = 0,
    /* It is the two largest prime powers of that part. Their kernels come from two ladders at once. */
    ISOFORGE_SIDH_EXTENDED_PARALLEL = 1,
    /* The same keys, from one kernel whose scalar joins the two by the Chinese remainder theorem. */
    ISOFORGE_SIDH_EXTENDED_CRT = 2,
} isoforge_sidh_variant;

typedef enum isoforge_party {
    ISOFORGE_ALICE = 0,
    ISOFORGE_BOB = 1,
} isoforge_party;

/* Set `size` to sizeof(isoforge_sidh_options). Zero in any other member asks for its default. */
typedef struct isoforge_sidh_options {
    size_t size;
    uint32_t variant; /* an isoforge_sidh_variant */
    uint32_t threads; /* the most OpenMP threads to use; the default is 1 */
    uint32_t planner; /* an isoforge_planner */
    uint32_t reserved;
} isoforge_sidh_options;

/* `options` may be null. On failure *sidh is null. */
ISOFORGE_API isoforge_status isoforge_sidh_create(isoforge_sidh** sidh, const isoforge_field* field,
                                                  const isoforge_sidh_options* options);
/* Accepts null. */
ISOFORGE_API void isoforge_sidh_destroy(isoforge_sidh* sidh);

/* The factors of a party's degree, ascending. The array lasts as long as the handle. */
ISOFORGE_API const isoforge_prime_power* isoforge_sidh_degree(const isoforge_sidh* sidh, isoforge_party party,
                                                              size_t* count);
/* A shared secret has isoforge_encoded_size() bytes, and a public key three times as many. */
ISOFORGE_API size_t isoforge_sidh_secret_size(const isoforge_sidh* sidh, isoforge_party party);

/* From the system's random generator. */
ISOFORGE_API isoforge_status isoforge_sidh_generate_secret(const isoforge_sidh* sidh, isoforge_party party,
                                                           uint8_t* secret, size_t secret_length);
ISOFORGE_API isoforge_status isoforge_sidh_public_key(isoforge_sidh* sidh, isoforge_party party, uint8_t* key,
                                                      size_t key_length, const uint8_t* secret,
                                                      size_t secret_length);
/* `key` is the other party's. It is refused if it leads to no kernel of the right order. */
ISOFORGE_API isoforge_status isoforge_sidh_agree(isoforge_sidh* sidh, isoforge_party party, uint8_t* shared,
                                                 size_t shared_length, const uint8_t* key, size_t key_length,
                                                 const uint8_t* secret, size_t secret_length);

#endif
