/* Isogenies of any smooth degree, as chains of steps on several cores.
 *
 * Create a chain once for a degree, which plans it for this machine, and walk it from as many kernels as
 * needed. Its steps have degree 4, then 2 if one is left over, and each odd prime. Only creating allocates.
 * Branches and addresses never depend on curves, points or scalars: only a status reveals anything of them.
 * The codomain and the images do not depend on the method, the schedule or the threads. The model is that of
 * <isoforge/isogeny.h> for an odd degree, and that of SIKE's keys for a power of 2.
 *
 * A chain takes one caller at a time. An output array may be the very same as an input array. */
#ifndef ISOFORGE_CHAIN_H
#define ISOFORGE_CHAIN_H

#include <isoforge/isogeny.h>

#define ISOFORGE_MAX_CHAIN_STEPS 4096
#define ISOFORGE_MAX_SCALAR_BITS 65536

/* Finds the primes up to `bound`, at most ISOFORGE_MAX_DEGREE, in a positive little-endian integer. *count is
 * the room in `factors`, for which length + 16 is enough, and then how many were written, ascending. If a
 * larger prime is left, it still writes those, and returns ISOFORGE_DEGREE_TOO_LARGE. */
ISOFORGE_API isoforge_status isoforge_factor_vartime(isoforge_prime_power* factors, size_t* count,
                                                     const uint8_t* n, size_t length, uint32_t bound);

/* A public basis with a table of its multiples, for scalars of one length. Threads may share it. */
typedef struct isoforge_basis isoforge_basis;

/* `points` are P, Q and P - Q, of an order above 2. On failure *basis is null. */
ISOFORGE_API isoforge_status isoforge_basis_create(isoforge_basis** basis, const isoforge_field* field,
                                                   const isoforge_point* points, const isoforge_curve* curve,
                                                   size_t scalar_bits);
/* Accepts null. A basis must outlive the chains that were built on it. */
ISOFORGE_API void isoforge_basis_destroy(isoforge_basis* basis);
/* r = P + [k]Q, in under half the time of isoforge_ladder3(). */
ISOFORGE_API void isoforge_basis_ladder(const isoforge_basis* basis, isoforge_point* r, const uint8_t* k);

typedef struct isoforge_chain isoforge_chain;

/* The planners of `isoforge strategy`. */
typedef enum isoforge_planner {
    /* The quick plan, for no more threads than there are cores, and for one while the cores are so busy that
     * more lose time. The others plan for all the threads, and always use them. */
    ISOFORGE_PLANNER_AUTO = 0,
    ISOFORGE_PLANNER_QUICK = 1,
    ISOFORGE_PLANNER_OPTIMAL = 2,
    ISOFORGE_PLANNER_PCP = 3,
    ISOFORGE_PLANNER_CCP = 4,
    ISOFORGE_PLANNER_PCS = 5,
    ISOFORGE_PLANNER_BEST = 6,
} isoforge_planner;

typedef struct isoforge_step_cost {
    uint32_t degree;
    double mul; /* multiplying a point by the degree */
    double iso; /* pushing a point through the step */
} isoforge_step_cost;

/* In any one unit. */
typedef struct isoforge_costs {
    const isoforge_step_cost* steps; /* one for each degree of a step, except that 2 needs none */
    size_t count;
    double sync;   /* handing a point to another core; may be 0 */
    double ladder; /* the ladder on a fixed basis; if 0, nothing overlaps it */
} isoforge_costs;

typedef enum isoforge_entry_kind {
    ISOFORGE_ENTRY_MUL = 0,
    ISOFORGE_ENTRY_ISO = 1,
    ISOFORGE_ENTRY_PUSH = 2,
} isoforge_entry_kind;

/* The entry [kind, column, row] of steps[round] in a saved schedule, and its placement. */
typedef struct isoforge_schedule_entry {
    uint32_t round;
    uint32_t core;
    uint32_t kind; /* an isoforge_entry_kind */
    uint32_t column;
    uint32_t row;
} isoforge_schedule_entry;

/* The members of a file from `isoforge strategy --save`. */
typedef struct isoforge_schedule {
    uint32_t leaves;
    uint32_t cores;
    uint32_t pushed;
    uint32_t ladder_row;
    const uint32_t* degrees;                /* of each step in turn; null leaves their order to the chain */
    const isoforge_schedule_entry* entries; /* by round, and then by core */
    size_t count;
} isoforge_schedule;

/* Set `size` to sizeof(isoforge_chain_options). Zero in any other member asks for its default. */
typedef struct isoforge_chain_options {
    size_t size;
    uint32_t method;  /* an isoforge_method, for the primes from 5 */
    uint32_t threads; /* the most OpenMP threads to use; the default is 1 */
    uint32_t points;  /* how many points each walk will push, which guides the plan */
    uint32_t planner; /* an isoforge_planner */
    /* Set at most one of these two, to start from a scalar and not from a kernel. */
    size_t scalar_bits;          /* each walk brings its own basis */
    const isoforge_basis* basis; /* all share this one */
    /* Set at most one of these two, and nothing is measured. Both are copied. */
    const isoforge_costs* costs;
    const isoforge_schedule* schedule;
    /* How many walks to expect. From 64, creating the chain may take as long as ten walks and a few
     * megabytes, to make each of them faster with AVX-512 IFMA. */
    size_t walks;
} isoforge_chain_options;

/* The degree is the product of `count` >= 1 powers of distinct primes. `options` may be null. On failure
 * *chain is null. */
ISOFORGE_API isoforge_status isoforge_chain_create(isoforge_chain** chain, const isoforge_field* field,
                                                   const isoforge_prime_power* degree, size_t count,
                                                   const isoforge_chain_options* options);
/* Wipes all that came from the kernel. Accepts null. */
ISOFORGE_API void isoforge_chain_destroy(isoforge_chain* chain);

/* How many threads a walk asks of OpenMP. It runs on however many it is granted. */
ISOFORGE_API uint32_t isoforge_chain_threads(const isoforge_chain* chain);

/* Computes the isogeny of a kernel, on the curve or its twist, and meanwhile pushes `count` points, which may
 * be none. If the order of the kernel is not the degree, it returns ISOFORGE_WRONG_ORDER, and the results
 * mean nothing. */
ISOFORGE_API isoforge_status isoforge_chain_walk(isoforge_chain* chain, isoforge_point* images,
                                                 const isoforge_point* points, size_t count,
                                                 const isoforge_point* kernel, const isoforge_curve* curve);
/* The same for the kernel P + [k]Q, where `basis` is P, Q and P - Q, as for isoforge_ladder3(). With a fixed
 * basis, `basis` and `curve` are null. */
ISOFORGE_API isoforge_status isoforge_chain_walk_scalar(isoforge_chain* chain, isoforge_point* images,
                                                        const isoforge_point* points, size_t count,
                                                        const uint8_t* k, const isoforge_point* basis,
                                                        const isoforge_curve* curve);

/* The calls below describe the last walk. */

/* Pushes any further points. */
ISOFORGE_API void isoforge_chain_evaluate(isoforge_chain* chain, isoforge_point* images,
                                          const isoforge_point* points, size_t count);
/* As isoforge_isogeny_evaluate_full_vartime(). ISOFORGE_NO_MONTGOMERY_MODEL if the images lie on no such
 * model, or on the twist of the codomain. Neither happens to an odd degree, or to a supersingular curve over
 * Fp2. */
ISOFORGE_API isoforge_status isoforge_chain_evaluate_full_vartime(isoforge_chain* chain,
                                                                  isoforge_full_point* images,
                                                                  const isoforge_full_point* points,
                                                                  size_t count, const isoforge_curve* domain);
ISOFORGE_API void isoforge_chain_j_invariant(const isoforge_chain* chain, isoforge_element* j);
/* ISOFORGE_NO_MONTGOMERY_MODEL needs Fp, p = 3 mod 4, a degree of 2 mod 4, and (0, 0) in the kernel. */
ISOFORGE_API isoforge_status isoforge_chain_codomain(const isoforge_chain* chain, isoforge_curve* codomain);
/* The images lie on y^2 = x^3 + a x^2 + c x or on its twist, where c = 1 if there is a Montgomery model. */
ISOFORGE_API void isoforge_chain_coefficients(const isoforge_chain* chain, isoforge_element* a,
                                              isoforge_element* c);

/* For a degree 2^f: the curve that its first part of degree 2^e leads to, where 2 <= e <= f, just as a chain
 * of that degree would give it. So one chain serves a length that varies. Else ISOFORGE_INVALID_OPTION. */
ISOFORGE_API isoforge_status isoforge_chain_partial_codomain(const isoforge_chain* chain,
                                                             isoforge_curve* codomain, uint32_t e);
/* Returns 1 if the kernel holds (0, 0), and 0 if not. */
ISOFORGE_API int isoforge_chain_kernel_has_origin(const isoforge_chain* chain);

/* One step of degree 2, in a chain's model but without a chain. The kernel has order 2 and is not (0, 0),
 * which is not checked. It may be one of the `count` points. */
ISOFORGE_API void isoforge_two_isogeny(const isoforge_field* field, isoforge_curve* codomain,
                                       isoforge_point* images, const isoforge_point* points, size_t count,
                                       const isoforge_point* kernel);

#endif
