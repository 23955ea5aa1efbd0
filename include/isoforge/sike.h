/* SIKE, uncompressed, as in the third round of NIST's process, in libisoforge-protocols.
 *
 * SIKE IS BROKEN: a public key gives its secret away in minutes. It is here as a benchmark only.
 *
 * The field chooses the set: Fp2 over p434, p503, p610 or p751, in either representation. Keys and
 * ciphertexts have the bytes of the specification. A handle takes one caller at a time. Only a status reveals
 * anything of a secret, and after a failure the outputs mean nothing. No output may overlap an input. */
#ifndef ISOFORGE_SIKE_H
#define ISOFORGE_SIKE_H

#include <isoforge/chain.h>

typedef struct isoforge_sike isoforge_sike;

/* Set `size` to sizeof(isoforge_sike_options). Zero in any other member asks for its default. */
typedef struct isoforge_sike_options {
    size_t size;
    uint32_t threads; /* the most OpenMP threads to use; the default is 1 */
    uint32_t planner; /* an isoforge_planner */
} isoforge_sike_options;

/* The length in bytes that each buffer below must have. */
typedef struct isoforge_sike_sizes {
    size_t public_key;
    size_t secret_key;
    size_t ciphertext;
    size_t shared_secret;
    size_t keygen_random; /* s, and then the secret scalar, whose excess bits are dropped */
    size_t encaps_random; /* the message */
} isoforge_sike_sizes;

/* `options` may be null. On failure *sike is null. */
ISOFORGE_API isoforge_status isoforge_sike_create(isoforge_sike** sike, const isoforge_field* field,
                                                  const isoforge_sike_options* options);
/* Accepts null. */
ISOFORGE_API void isoforge_sike_destroy(isoforge_sike* sike);

/* They last as long as the handle. */
ISOFORGE_API const isoforge_sike_sizes* isoforge_sike_get_sizes(const isoforge_sike* sike);

/* In these two, a null `random` of length 0 stands for the system's random generator. */
ISOFORGE_API isoforge_status isoforge_sike_keygen(isoforge_sike* sike, uint8_t* public_key,
                                                  size_t public_length, uint8_t* secret_key,
                                                  size_t secret_length, const uint8_t* random,
                                                  size_t random_length);
ISOFORGE_API isoforge_status isoforge_sike_encaps(isoforge_sike* sike, uint8_t* ciphertext,
                                                  size_t ciphertext_length, uint8_t* shared,
                                                  size_t shared_length, const uint8_t* public_key,
                                                  size_t public_length, const uint8_t* random,
                                                  size_t random_length);
/* A forged or malformed ciphertext of the right length is no failure: it gives an unrelated shared secret. */
ISOFORGE_API isoforge_status isoforge_sike_decaps(isoforge_sike* sike, uint8_t* shared, size_t shared_length,
                                                  const uint8_t* secret_key, size_t secret_length,
                                                  const uint8_t* ciphertext, size_t ciphertext_length);

#endif
