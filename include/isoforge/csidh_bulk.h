/* Many CSIDH keys at once, on the batches of <isoforge/batch.h>: in vector lanes, or on GPUs. In
 * libisoforge-protocols.
 *
 * The batches are for the handle's field. `keys`, `results` and `secrets` hold one for each job, without
 * gaps, and `length` and `count` are the sizes of one. A job fails alone, with the status that the call for
 * one key gives. The return value is for failures of the whole call, and the first batch keeps the details of
 * one on a device. */
#ifndef ISOFORGE_CSIDH_BULK_H
#define ISOFORGE_CSIDH_BULK_H

#include <isoforge/batch.h>
#include <isoforge/csidh.h>

ISOFORGE_API isoforge_status isoforge_csidh_validate_many(isoforge_csidh* csidh,
                                                          isoforge_batch* const* batches, size_t batch_count,
                                                          const uint8_t* keys, size_t length,
                                                          isoforge_status* statuses, size_t jobs);

/* As isoforge_csidh_act(), also for null keys and for failures. Every step takes Vélu's formulas. In constant
 * time, each prime takes as many steps as its batch's bound, so the call for one key suits CTIDH's wide
 * batches better. */
ISOFORGE_API isoforge_status isoforge_csidh_act_many(isoforge_csidh* csidh, isoforge_batch* const* batches,
                                                     size_t batch_count, uint8_t* results,
                                                     const uint8_t* keys, size_t length,
                                                     const int16_t* secrets, size_t count,
                                                     isoforge_status* statuses, size_t jobs);

#endif
