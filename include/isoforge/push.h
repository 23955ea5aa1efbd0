/* Pushing many points through an isogeny on the device of a batch on the same field handle. The host has
 * walked the chain, or set the kernel, and the device gets the constants of each step.
 *
 * The images are the same points as those of isoforge_chain_evaluate() and isoforge_isogeny_evaluate(), which
 * these calls are for a batch on the CPU. `images` may be `points`. Both return when the images are complete,
 * and after a failure some may have been written. The batch's threads convert the points on their way.
 *
 * A GPU uses Velu's method for every odd degree, and so gives ISOFORGE_DEGREE_TOO_LARGE for a prime past
 * ISOFORGE_MAX_VELU_DEGREE. These calls allocate, and do not wipe their copies of the kernel's multiples. */
#ifndef ISOFORGE_PUSH_H
#define ISOFORGE_PUSH_H

#include <isoforge/batch.h>
#include <isoforge/chain.h>

ISOFORGE_API isoforge_status isoforge_chain_push(isoforge_chain* chain, isoforge_batch* batch,
                                                 isoforge_point* images, const isoforge_point* points,
                                                 size_t count);
ISOFORGE_API isoforge_status isoforge_isogeny_push(isoforge_isogeny* isogeny, isoforge_batch* batch,
                                                   isoforge_point* images, const isoforge_point* points,
                                                   size_t count);

#endif
