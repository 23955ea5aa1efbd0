/* (2^n, 2^n)-isogenies between products of two Montgomery curves over Fp2, as chains of (2, 2)-isogenies in
 * theta coordinates, on the planners and cores of <isoforge/chain.h>.
 *
 * A product is an array of two curves, and a point of it an array of two points, one on each curve. The
 * curves have their points of order 4 over Fp2, as those with (p + 1)^2 points do for p = 3 mod 4. Only
 * creating allocates. Branches and addresses never depend on curves or points: only a status reveals anything
 * of them. The results do not depend on the schedule, the threads or the lanes. A chain takes one caller at a
 * time. */
#ifndef ISOFORGE_SURFACE_H
#define ISOFORGE_SURFACE_H

#include <isoforge/batch.h>
#include <isoforge/chain.h>
#include <isoforge/point.h>

typedef struct isoforge_surface_chain isoforge_surface_chain;

/* Set `size` to sizeof(isoforge_surface_options). Zero in any other member asks for its default. */
typedef struct isoforge_surface_options {
    size_t size;
    uint32_t threads; /* the most OpenMP threads to use; the default is 1 */
    uint32_t points;  /* how many points of the product each walk will push, which guides the plan */
    uint32_t planner; /* an isoforge_planner */
    /* An isoforge_lanes: the widest to use, if they measure faster than the field. A portable kind turns
     * them off. */
    uint32_t lanes;
    /* Set at most one of these two. Both are copied. A step counts as having degree 2, and both generators,
     * or two pushed points, count as one point. */
    const isoforge_costs* costs;
    const isoforge_schedule* schedule;
} isoforge_surface_options;

/* A chain for every n from 2 to `most_steps`, planned for that length. The field is an Fp2. `options` may be
 * null. On failure *chain is null. */
ISOFORGE_API isoforge_status isoforge_surface_chain_create(isoforge_surface_chain** chain,
                                                           const isoforge_field* field, uint32_t most_steps,
                                                           const isoforge_surface_options* options);
/* Wipes all that came from the kernel. Accepts null. */
ISOFORGE_API void isoforge_surface_chain_destroy(isoforge_surface_chain* chain);

/* How many threads a walk asks of OpenMP. It runs on however many it is granted. */
ISOFORGE_API uint32_t isoforge_surface_chain_threads(const isoforge_surface_chain* chain);

/* Computes the isogeny from the product `domain`, and meanwhile pushes `count` points of it, which may be
 * none: 2 * count full points to as many x-only ones, which they must not overlap.
 *
 * `kernel` is four points: the halves of T1, then those of T2. Both have order 2^(n + extra), and their
 * multiples by 2^extra generate the kernel. `extra` is 2, or, for n >= 3 and five square roots more, 0.
 *
 * The first of these faults is returned, and the results then mean nothing:
 *   ISOFORGE_SINGULAR_CURVE     a curve of the domain is singular
 *   ISOFORGE_NOT_ON_CURVE       a generator or a point is not on its curve
 *   ISOFORGE_WRONG_ORDER        T1 or T2 has another order, or they are dependent
 *   ISOFORGE_NOT_ISOTROPIC      the Weil pairing is not trivial on the kernel
 *   ISOFORGE_CHAIN_NOT_COVERED  the chain may be valid, but meets a product or a zero before its end
 *   ISOFORGE_DOES_NOT_SPLIT     the codomain is no product
 * An n above the steps that the chain was created for gives ISOFORGE_CHAIN_TOO_LONG. */
ISOFORGE_API isoforge_status isoforge_surface_chain_walk(isoforge_surface_chain* chain,
                                                         isoforge_point* images,
                                                         const isoforge_full_point* points, size_t count,
                                                         const isoforge_full_point* kernel, uint32_t n,
                                                         uint32_t extra, const isoforge_curve* domain);

/* The calls below describe the last walk, which returned ISOFORGE_OK. */

/* Writes two curves. Each is right up to a twist, and their order is that of the halves of the images. */
ISOFORGE_API void isoforge_surface_chain_codomain(const isoforge_surface_chain* chain,
                                                  isoforge_curve* codomain);
/* Pushes any further points. It can return ISOFORGE_NOT_ON_CURVE. */
ISOFORGE_API isoforge_status isoforge_surface_chain_evaluate(isoforge_surface_chain* chain,
                                                             isoforge_point* images,
                                                             const isoforge_full_point* points, size_t count);
/* Let f1: E -> E1 and f2: E -> E2 have odd degrees that add up to 2^n, and let T1 and T2 be the images under
 * (f1, f2) of a basis of E[2^(n + 2)]. Then the codomain splits in one way out of four, and E is its first
 * curve. Returns 1 if it split in that way, and 0 if not. */
ISOFORGE_API int isoforge_surface_chain_is_kani_split(const isoforge_surface_chain* chain);

#endif
