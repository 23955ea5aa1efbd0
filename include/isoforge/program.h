/* Programs: a formula that is written once, and then runs for any number of jobs on the batches of
 * <isoforge/batch.h>. Every back end gives the same bytes, and no branch or address depends on a job's
 * values.
 *
 * Create a program, take down its statements, and finish it. The first mistake sticks: later calls do
 * nothing, and finishing returns its status. A finished program never changes, and threads may share it. */
#ifndef ISOFORGE_PROGRAM_H
#define ISOFORGE_PROGRAM_H

#include <isoforge/batch.h>
#include <isoforge/curve.h>

#define ISOFORGE_MAX_PROGRAM_STATEMENTS 262144
#define ISOFORGE_MAX_PROGRAM_VALUES 4096 /* in use at one time */
#define ISOFORGE_MAX_PROGRAM_COLUMNS 160 /* of elements that go in, and again that come out */

typedef struct isoforge_program isoforge_program;

/* An element, a mask or a scalar for each job, or the counter of a loop. One of zeros is unset. */
typedef struct isoforge_value {
    const isoforge_program* program;
    size_t number;
} isoforge_value;

/* The field must last until the program is finished. On failure *program is null. */
ISOFORGE_API isoforge_status isoforge_program_create(isoforge_program** program, const isoforge_field* field);
/* Accepts null. */
ISOFORGE_API void isoforge_program_destroy(isoforge_program* program);
/* May be called again. */
ISOFORGE_API isoforge_status isoforge_program_finish(isoforge_program* program);
/* The first mistake so far, and in *cause a sentence that lasts as long as the program. `cause` may be null.
 */
ISOFORGE_API isoforge_status isoforge_program_error(const isoforge_program* program, const char** cause);

/* Inputs and outputs are the columns of isoforge_program_run(), in the order of these calls. They and the
 * requirements stand outside every loop. */
ISOFORGE_API isoforge_value isoforge_program_input(isoforge_program* program);
ISOFORGE_API isoforge_value isoforge_program_input_scalar(isoforge_program* program, size_t bits);
/* An element or a mask. */
ISOFORGE_API void isoforge_program_output(isoforge_program* program, isoforge_value a);
/* a / b, or zero where b is. The jobs share one inversion, so it costs four products. It takes two columns of
 * the limit. */
ISOFORGE_API void isoforge_program_output_quotient(isoforge_program* program, isoforge_value a,
                                                   isoforge_value b);
/* A job for which the mask is false fails with `failure`, unless an earlier requirement has failed it. */
ISOFORGE_API void isoforge_program_require(isoforge_program* program, isoforge_value mask,
                                           isoforge_status failure);

/* Each of these gives a new value. A constant is canonical bytes, or an integer modulo p. */
ISOFORGE_API isoforge_value isoforge_program_constant(isoforge_program* program, const uint8_t* bytes,
                                                      size_t length);
ISOFORGE_API isoforge_value isoforge_program_integer(isoforge_program* program, int64_t value);

typedef enum isoforge_operator {
    ISOFORGE_OPERATOR_COPY = 0, /* of an element or a mask */
    ISOFORGE_OPERATOR_ADD = 1,
    ISOFORGE_OPERATOR_SUB = 2,
    ISOFORGE_OPERATOR_MUL = 3,
    ISOFORGE_OPERATOR_SQR = 4,
    ISOFORGE_OPERATOR_INVERT = 5,  /* by a power; zero gives zero */
    ISOFORGE_OPERATOR_SQRT = 6,    /* as isoforge_sqrt(); zero for an element that is not a square */
    ISOFORGE_OPERATOR_IS_ZERO = 7, /* from an element to a mask */
    ISOFORGE_OPERATOR_NOT = 8,     /* these four take and give masks */
    ISOFORGE_OPERATOR_AND = 9,
    ISOFORGE_OPERATOR_OR = 10,
    ISOFORGE_OPERATOR_XOR = 11,
    /* A copy that gives up its operand. If that is older than the loop, the same turn must assign it again.
     */
    ISOFORGE_OPERATOR_MOVE = 12,
} isoforge_operator;

/* `operation` is an isoforge_operator, of one operand or of two. */
ISOFORGE_API isoforge_value isoforge_program_unary(isoforge_program* program, uint32_t operation,
                                                   isoforge_value a);
ISOFORGE_API isoforge_value isoforge_program_binary(isoforge_program* program, uint32_t operation,
                                                    isoforge_value a, isoforge_value b);
/* The exponent is public and little-endian, of at most 65,536 bytes. 0^0 = 1. */
ISOFORGE_API isoforge_value isoforge_program_power(isoforge_program* program, isoforge_value a,
                                                   const uint8_t* exponent, size_t length);
/* mask ? a : b, for elements. */
ISOFORGE_API isoforge_value isoforge_program_select(isoforge_program* program, isoforge_value a,
                                                    isoforge_value b, isoforge_value mask);
/* The mask of bit number first + stride * counter. With a stride of zero, the counter may be unset. */
ISOFORGE_API isoforge_value isoforge_program_bit(isoforge_program* program, isoforge_value scalar,
                                                 int64_t first, int64_t stride, isoforge_value counter);

/* These two change values, which is how a loop carries them from turn to turn. */
ISOFORGE_API void isoforge_program_assign(isoforge_program* program, isoforge_value r, isoforge_value a);
ISOFORGE_API void isoforge_program_swap_if(isoforge_program* program, isoforge_value a, isoforge_value b,
                                           isoforge_value mask);

/* The statements between these two repeat `count` times, while the counter goes up from zero. */
ISOFORGE_API isoforge_value isoforge_program_begin_loop(isoforge_program* program, size_t count);
ISOFORGE_API void isoforge_program_end_loop(isoforge_program* program);

/* Finished programs from the library's own formulas, with a curve y^2 = x^3 + A x^2 + x for each job. A point
 * goes in as its x. It comes out as two columns: its x or zero, and the mask of whether it is infinity. A job
 * fails with the status that the call for one curve would return. On failure *program is null. */

/* From A, P and k to [k]P, as isoforge_ladder(). */
ISOFORGE_API isoforge_status isoforge_program_create_ladder(isoforge_program** program,
                                                            const isoforge_field* field, size_t bits);
/* From A, P, Q, P - Q and k to P + [k]Q, as isoforge_ladder3(): no P + [m]Q may be infinity or (0, 0), which
 * is not checked. */
ISOFORGE_API isoforge_status isoforge_program_create_ladder3(isoforge_program** program,
                                                             const isoforge_field* field, size_t bits);
/* From A, a kernel and up to ISOFORGE_MAX_PROGRAM_POINTS points to the codomain's A, its j-invariant and the
 * images, as isoforge_chain_walk(). Every odd step takes Vélu's formulas, so the primes are at most 2^20. */
#define ISOFORGE_MAX_PROGRAM_POINTS 64
ISOFORGE_API isoforge_status isoforge_program_create_chain(isoforge_program** program,
                                                           const isoforge_field* field,
                                                           const isoforge_prime_power* degree, size_t count,
                                                           size_t points);

/* A value for every job: a vector of elements, or else `length` bytes of host memory, without gaps. There an
 * element is its canonical bytes, a scalar is (bits + 7) / 8 little-endian bytes, and a mask is a byte, 1 or
 * 0. */
typedef struct isoforge_input {
    const isoforge_vector* vector;
    const uint8_t* bytes;
    size_t length;
} isoforge_input;

typedef struct isoforge_output {
    isoforge_vector* vector;
    uint8_t* bytes;
    size_t length;
} isoforge_output;

/* Runs the jobs, a chunk at a time, on all the batches at once, and returns when the outputs are complete.
 * With any vector among the columns there is just one batch, the vector's. The first batch keeps the details
 * of an error. An output may be the very same column as an input.
 *
 * A job fails alone: by a requirement, or with ISOFORGE_VALUE_OUT_OF_RANGE for an input that is not below p.
 * Its outputs in host memory are then zero. `statuses` has room for a status for each job. If it is null, the
 * call runs all the jobs and returns the first failure, whose index isoforge_batch_error() gives. */
ISOFORGE_API isoforge_status isoforge_program_run(const isoforge_program* program,
                                                  isoforge_batch* const* batches, size_t batch_count,
                                                  const isoforge_output* outputs, size_t output_count,
                                                  const isoforge_input* inputs, size_t input_count,
                                                  isoforge_status* statuses, size_t jobs);

/* How the batch ran its last program: "lanes", or on a GPU "compiled" or "interpreted". The batch's
 * `specialise` chooses between those. */
ISOFORGE_API const char* isoforge_program_kernels(const isoforge_batch* batch);

typedef enum isoforge_column_kind {
    ISOFORGE_COLUMN_NONE = 0, /* past the last column, or the program is not finished */
    ISOFORGE_COLUMN_ELEMENT = 1,
    ISOFORGE_COLUMN_SCALAR = 2,
    ISOFORGE_COLUMN_MASK = 3,
} isoforge_column_kind;

/* What a column holds, and in *bits the length of a scalar. `bits` may be null. */
ISOFORGE_API isoforge_column_kind isoforge_program_input_kind(const isoforge_program* program, size_t column,
                                                              size_t* bits);
ISOFORGE_API isoforge_column_kind isoforge_program_output_kind(const isoforge_program* program,
                                                               size_t column);

#endif
