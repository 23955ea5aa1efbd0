/* Vectors of field elements, and arithmetic on all their elements at once: in the processor's vector lanes,
 * or on a GPU from <isoforge/device.h>. Every back end gives the same bytes.
 *
 * A batch joins a field to a device and to a queue of work. Arithmetic on a GPU is only queued, so a fault in
 * it is reported by a later call. One thread at a time may use a batch and its vectors. An output may be the
 * very same vector as an input. A call that refuses its arguments changes nothing. */
#ifndef ISOFORGE_BATCH_H
#define ISOFORGE_BATCH_H

#include <isoforge/field.h>

typedef struct isoforge_device isoforge_device;
typedef struct isoforge_batch isoforge_batch;
typedef struct isoforge_vector isoforge_vector;

/* How the CPU computes. */
typedef enum isoforge_lanes {
    ISOFORGE_LANES_AUTO = 0, /* the fastest that this processor has */
    ISOFORGE_LANES_AVX2 = 1,
    ISOFORGE_LANES_AVX512_IFMA = 2,
    ISOFORGE_LANES_PORTABLE_29 = 3, /* the radix of AVX2, on any processor */
    ISOFORGE_LANES_PORTABLE_52 = 4, /* the radix of AVX-512 IFMA, on any processor */
} isoforge_lanes;

/* When a GPU gets kernels for the shape of p, which NVRTC compiles in a second or two. */
typedef enum isoforge_specialise {
    ISOFORGE_SPECIALISE_AUTO = 0, /* once the work would have repaid it, if NVRTC is installed */
    ISOFORGE_SPECIALISE_NEVER = 1,
    ISOFORGE_SPECIALISE_ALWAYS = 2, /* when the batch is created; fails without NVRTC */
} isoforge_specialise;

/* Set `size` to sizeof(isoforge_batch_options). Zero in any other member asks for its default. */
typedef struct isoforge_batch_options {
    size_t size;
    uint32_t threads;    /* that compute, or that copy to and from a GPU: 1 by default, and at most 1024 */
    uint32_t lanes;      /* an isoforge_lanes */
    uint32_t specialise; /* an isoforge_specialise */
    void* stream;        /* a cudaStream_t of the device, which outlives the batch; by default, a new one */
} isoforge_batch_options;

/* A null `device` is the CPU, and `options` may be null. On failure *batch is null. */
ISOFORGE_API isoforge_status isoforge_batch_create(isoforge_batch** batch, const isoforge_field* field,
                                                   isoforge_device* device,
                                                   const isoforge_batch_options* options);
/* Accepts null. Waits for queued work. A batch must outlive its vectors. */
ISOFORGE_API void isoforge_batch_destroy(isoforge_batch* batch);
ISOFORGE_API isoforge_status isoforge_batch_wait(isoforge_batch* batch);
/* The cudaStream_t that carries the work, or null on the CPU. */
ISOFORGE_API void* isoforge_batch_stream(const isoforge_batch* batch);
/* The kernels now in use, in words for people. The text lasts until the next call on the batch. */
ISOFORGE_API const char* isoforge_batch_kernels(const isoforge_batch* batch);
/* The details of the last failed call whose output belonged to this batch. The text lasts until the next
 * failure. After ISOFORGE_VALUE_OUT_OF_RANGE or a job's failure, *index is the first at fault. `index` may
 * be null. */
ISOFORGE_API const char* isoforge_batch_error(const isoforge_batch* batch, size_t* index);

/* `length` zeros, in the device's memory. On failure *vector is null. */
ISOFORGE_API isoforge_status isoforge_vector_create(isoforge_vector** vector, isoforge_batch* batch,
                                                    size_t length);
/* Accepts null. Work that is still queued on the vector is not disturbed. */
ISOFORGE_API void isoforge_vector_destroy(isoforge_vector* vector);
ISOFORGE_API size_t isoforge_vector_length(const isoforge_vector* vector);

/* From and to host memory: the canonical bytes of every element, without gaps. `length` counts bytes. Both
 * have finished with the buffer when they return. */
ISOFORGE_API isoforge_status isoforge_vector_load(isoforge_vector* r, const uint8_t* bytes, size_t length);
ISOFORGE_API isoforge_status isoforge_vector_store(uint8_t* bytes, size_t length, const isoforge_vector* a);

/* From and to the device's own memory. A residue below p is `width` 32-bit words, lowest first, padded with
 * zeros; `width` is enough for p, and at most 1024. Part k of element i starts at
 * words[(i * degree + k) * width]. Both are ordered on the batch's stream, and the memory must last until
 * that work is done. An import waits for its check of the values, and an export does not wait. */
ISOFORGE_API isoforge_status isoforge_vector_import(isoforge_vector* r, const uint32_t* words, size_t width);
ISOFORGE_API isoforge_status isoforge_vector_export(uint32_t* words, size_t width, const isoforge_vector* a);

/* Element by element, on vectors of one length and one batch. */
ISOFORGE_API isoforge_status isoforge_vector_add(isoforge_vector* r, const isoforge_vector* a,
                                                 const isoforge_vector* b);
ISOFORGE_API isoforge_status isoforge_vector_sub(isoforge_vector* r, const isoforge_vector* a,
                                                 const isoforge_vector* b);
ISOFORGE_API isoforge_status isoforge_vector_mul(isoforge_vector* r, const isoforge_vector* a,
                                                 const isoforge_vector* b);
ISOFORGE_API isoforge_status isoforge_vector_sqr(isoforge_vector* r, const isoforge_vector* a);
/* Multiplies every element by one, given as canonical bytes. */
ISOFORGE_API isoforge_status isoforge_vector_scale(isoforge_vector* r, const isoforge_vector* a,
                                                   const uint8_t* factor, size_t length);
/* With 0^0 = 1. The exponent is little-endian, and public: its value affects the time. */
ISOFORGE_API isoforge_status isoforge_vector_pow_vartime(isoforge_vector* r, const isoforge_vector* a,
                                                         const uint8_t* exponent, size_t length);
/* For three products an element. Zeros give zero, and spoil nothing else. */
ISOFORGE_API isoforge_status isoforge_vector_invert(isoforge_vector* r, const isoforge_vector* a);
/* The roots that isoforge_sqrt() picks, and zero for an element that is not a square. */
ISOFORGE_API isoforge_status isoforge_vector_sqrt(isoforge_vector* r, const isoforge_vector* a);
/* These two take the canonical bytes of one element. */
ISOFORGE_API isoforge_status isoforge_vector_add_constant(isoforge_vector* r, const isoforge_vector* a,
                                                          const uint8_t* value, size_t length);
ISOFORGE_API isoforge_status isoforge_vector_fill(isoforge_vector* r, const uint8_t* value, size_t length);
/* r[to + i] = a[from + i] for each i below `count`. The lengths may differ, and the slices may overlap. */
ISOFORGE_API isoforge_status isoforge_vector_copy(isoforge_vector* r, size_t to, const isoforge_vector* a,
                                                  size_t from, size_t count);

typedef enum isoforge_operation {
    ISOFORGE_OPERATION_ADD = 0, /* in these three, b holds as many elements as a */
    ISOFORGE_OPERATION_SUB = 1,
    ISOFORGE_OPERATION_MUL = 2,
    ISOFORGE_OPERATION_SQR = 3,         /* b is empty */
    ISOFORGE_OPERATION_SCALE = 4,       /* b is one element */
    ISOFORGE_OPERATION_POW_VARTIME = 5, /* b is the exponent */
    ISOFORGE_OPERATION_INVERT = 6,      /* b is empty */
} isoforge_operation;

/* One operation on canonical bytes in host memory, which may be far larger than any device's. Chunks go to
 * the batches in turn, and their transfers overlap the arithmetic. The batches share a field, and the first
 * keeps the details of an error. r and a have `length` bytes; r may be exactly a or b. Returns when r is
 * complete. */
ISOFORGE_API isoforge_status isoforge_batch_apply(isoforge_batch* const* batches, size_t batch_count,
                                                  uint32_t operation, uint8_t* r, const uint8_t* a,
                                                  size_t length, const uint8_t* b, size_t b_length);

#endif
