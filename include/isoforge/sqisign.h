/* Verification of SQIsign signatures, version 2.0, as in the second round of NIST's process for additional
 * signatures, in libisoforge-protocols. There is no signing.
 *
 * The field chooses the level: Fp2 over 5 * 2^248 - 1, 65 * 2^376 - 1 or 27 * 2^500 - 1. Keys and signatures
 * have the bytes of the specification, and may be any bytes at all. All of it is public, and the time depends
 * on it. A handle takes one caller at a time. */
#ifndef ISOFORGE_SQISIGN_H
#define ISOFORGE_SQISIGN_H

#include <isoforge/batch.h>

typedef struct isoforge_sqisign isoforge_sqisign;

/* Set `size` to sizeof(isoforge_sqisign_options). Zero in any other member asks for its default. */
typedef struct isoforge_sqisign_options {
    size_t size;
    uint32_t threads; /* the most OpenMP threads to use; the default is 1 */
    uint32_t lanes;   /* an isoforge_lanes: the widest to use, where they are faster than the field */
    /* How many signatures isoforge_sqisign_verify() will see. From 64, a verifier may take more time and
     * memory to create, as `walks` of isoforge_chain_options says, and is then faster. */
    size_t signatures;
} isoforge_sqisign_options;

/* In bytes. */
typedef struct isoforge_sqisign_sizes {
    size_t public_key;
    size_t signature;
} isoforge_sqisign_sizes;

/* A pointer may be null where its length is zero. NIST's signed message is the signature and then the
 * message. */
typedef struct isoforge_sqisign_job {
    const uint8_t* public_key;
    size_t public_length;
    const uint8_t* signature;
    size_t signature_length;
    const uint8_t* message;
    size_t message_length;
} isoforge_sqisign_job;

/* They last as long as the program. Null for a field of no level. */
ISOFORGE_API const isoforge_sqisign_sizes* isoforge_sqisign_get_sizes(const isoforge_field* field);

/* A verifier whose threads work within one signature. `options` may be null. On failure *sqisign is null. */
ISOFORGE_API isoforge_status isoforge_sqisign_create(isoforge_sqisign** sqisign, const isoforge_field* field,
                                                     const isoforge_sqisign_options* options);
/* Accepts null. */
ISOFORGE_API void isoforge_sqisign_destroy(isoforge_sqisign* sqisign);

/* ISOFORGE_OK, and nothing else, means that the signature is valid. It does not allocate.
 *   ISOFORGE_WRONG_LENGTH        of the key or the signature
 *   ISOFORGE_INVALID_PUBLIC_KEY  its curve or its hint is not valid
 *   ISOFORGE_INVALID_SIGNATURE   any other refusal */
ISOFORGE_API isoforge_status isoforge_sqisign_verify(isoforge_sqisign* sqisign,
                                                     const isoforge_sqisign_job* job);

typedef struct isoforge_sqisign_bulk isoforge_sqisign_bulk;

/* The same for throughput: each thread takes signatures of its own, and so does each lane of AVX-512 IFMA or
 * of a portable kind that the options name. It allocates, but its memory does not grow with their number. */
ISOFORGE_API isoforge_status isoforge_sqisign_bulk_create(isoforge_sqisign_bulk** bulk,
                                                          const isoforge_field* field,
                                                          const isoforge_sqisign_options* options);
ISOFORGE_API void isoforge_sqisign_bulk_destroy(isoforge_sqisign_bulk* bulk);
/* Writes what isoforge_sqisign_verify() would return for each job. Returns ISOFORGE_OK if all are valid, and
 * else the status of the first that is not. */
ISOFORGE_API isoforge_status isoforge_sqisign_bulk_verify(isoforge_sqisign_bulk* bulk,
                                                          isoforge_status* statuses,
                                                          const isoforge_sqisign_job* jobs, size_t count);

#endif
