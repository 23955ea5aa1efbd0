/* What every part of the C interface shares: linkage, status codes and their messages. */
#ifndef ISOFORGE_STATUS_H
#define ISOFORGE_STATUS_H

#ifdef __cplusplus
#define ISOFORGE_API extern "C" __attribute__((visibility("default")))
#else
#define ISOFORGE_API __attribute__((visibility("default")))
#endif

/* The numbers are part of the binary interface: new ones are added, and none is ever changed. */
typedef enum isoforge_status {
    ISOFORGE_OK = 0,

    /* Any call. */
    ISOFORGE_NULL_POINTER = 1,
    ISOFORGE_WRONG_LENGTH = 2,
    ISOFORGE_INVALID_OPTION = 3,
    ISOFORGE_OUT_OF_MEMORY = 4,
    ISOFORGE_INTERNAL_ERROR = 5,

    /* Fields. */
    ISOFORGE_EVEN_MODULUS = 100,
    ISOFORGE_COMPOSITE_MODULUS = 101,
    ISOFORGE_MODULUS_TOO_LARGE = 102,
    ISOFORGE_NO_QUADRATIC_EXTENSION = 103,
    ISOFORGE_VALUE_OUT_OF_RANGE = 104,
    ISOFORGE_INVALID_PMNS_BASIS = 105,
    ISOFORGE_NO_GENERATED_KERNELS = 106,

    /* Batches and devices. */
    ISOFORGE_UNEQUAL_LENGTHS = 200,
    ISOFORGE_MIXED_FIELDS = 201,
    ISOFORGE_MIXED_DEVICES = 202,
    ISOFORGE_NO_SUCH_LANES = 203,
    ISOFORGE_NO_DRIVER = 204,
    ISOFORGE_NO_SUCH_DEVICE = 205,
    ISOFORGE_DEVICE_OUT_OF_MEMORY = 206,
    ISOFORGE_DEVICE_FAILED = 207,
    ISOFORGE_NO_RUNTIME_COMPILER = 208,

    /* Curves and isogenies. */
    ISOFORGE_SINGULAR_CURVE = 300,
    ISOFORGE_NOT_ISOMORPHIC = 301,
    ISOFORGE_WRONG_ORDER = 302,
    ISOFORGE_INVALID_FACTORS = 303,
    ISOFORGE_NO_SUCH_POINT = 304,
    ISOFORGE_NO_ADDITION_CHAIN = 305,
    ISOFORGE_INVALID_DEGREE = 306,
    ISOFORGE_DEGREE_TOO_LARGE = 307,

    /* Chains. */
    ISOFORGE_CHAIN_TOO_LONG = 400,
    ISOFORGE_WRONG_SCHEDULE = 401,
    ISOFORGE_INVALID_SCHEDULE = 402,
    ISOFORGE_INVALID_COSTS = 403,
    ISOFORGE_WRONG_START = 404,
    ISOFORGE_NO_MONTGOMERY_MODEL = 405,

    /* Protocols. */
    ISOFORGE_NO_RANDOMNESS = 500,
    ISOFORGE_NOT_A_CSIDH_PRIME = 501,
    ISOFORGE_NOT_SUPERSINGULAR = 502,
    ISOFORGE_EXPONENT_OUT_OF_RANGE = 503,
    ISOFORGE_NOT_A_SIDH_PRIME = 510,
    ISOFORGE_NOT_AN_ESIDH_PRIME = 511,
    ISOFORGE_NOT_A_SIKE_PRIME = 512,
    ISOFORGE_INVALID_PUBLIC_KEY = 513,
    ISOFORGE_SECRET_OUT_OF_RANGE = 514,
} isoforge_status;

/* A sentence that names the cause. The text is static, and never null. */
ISOFORGE_API const char* isoforge_status_message(isoforge_status status);

#endif
