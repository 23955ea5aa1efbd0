/* The dual of a chain of degree N: the isogeny from its codomain back to its very domain, such that going
 * there and back multiplies by N. A dual takes one caller at a time, and an output array may be an input
 * array. */
#ifndef ISOFORGE_DUAL_H
#define ISOFORGE_DUAL_H

#include <isoforge/chain.h>

typedef struct isoforge_dual isoforge_dual;

/* For the last walk of the chain, which started on `domain`. The chain may then go, but not its field. On
 * failure *dual is null.
 *
 * `complement` is a point that generates the N-torsion together with the kernel: ISOFORGE_WRONG_ORDER or
 * ISOFORGE_NOT_A_BASIS if it is not. It may be null on a supersingular curve, where it is then found, or else
 * there is ISOFORGE_NO_SUCH_POINT. The codomain must have a Montgomery model. */
ISOFORGE_API isoforge_status isoforge_dual_create_vartime(isoforge_dual** dual, isoforge_chain* chain,
                                                          const isoforge_point* complement,
                                                          const isoforge_curve* domain);
/* Wipes it. Accepts null. */
ISOFORGE_API void isoforge_dual_destroy(isoforge_dual* dual);

/* A generator of its kernel, on the chain's codomain. */
ISOFORGE_API void isoforge_dual_kernel(const isoforge_dual* dual, isoforge_point* kernel);
/* As the calls of a chain. After isoforge_chain_evaluate_full_vartime(), the second gives [N]P, not -[N]P. */
ISOFORGE_API void isoforge_dual_evaluate(isoforge_dual* dual, isoforge_point* images,
                                         const isoforge_point* points, size_t count);
ISOFORGE_API isoforge_status isoforge_dual_evaluate_full_vartime(isoforge_dual* dual,
                                                                 isoforge_full_point* images,
                                                                 const isoforge_full_point* points,
                                                                 size_t count);

#endif
