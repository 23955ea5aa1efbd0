/* Opening a GPU. These calls are in libisoforge-cuda; what uses the handle is in libisoforge. */
#ifndef ISOFORGE_DEVICE_H
#define ISOFORGE_DEVICE_H

#include <isoforge/batch.h>

/* The visible GPUs. On failure *count is zero, and ISOFORGE_NO_DRIVER says why there are none. */
ISOFORGE_API isoforge_status isoforge_device_count(uint32_t* count);

/* What opening that GPU would return. It is ISOFORGE_DEVICE_FAILED where the build has no code that the GPU
 * and its driver can run, or another process holds it. Writes one line that says why and what to do, or an
 * empty string, cut to `size` bytes with its final zero. `reason` may be null if `size` is zero. */
ISOFORGE_API isoforge_status isoforge_device_check(char* reason, size_t size, uint32_t ordinal);

/* `ordinal` is CUDA's number for the GPU. Threads may share a device. No call of ours changes the calling
 * thread's current GPU, but restoring it makes CUDA create a context there: a thread that must keep off GPU 0
 * calls cudaSetDevice() first. A process that was forked after any of these three calls cannot use a GPU. On
 * failure *device is null. */
ISOFORGE_API isoforge_status isoforge_device_open(isoforge_device** device, uint32_t ordinal);
/* Accepts null. A device must outlive everything that was built on it. */
ISOFORGE_API void isoforge_device_close(isoforge_device* device);
ISOFORGE_API const char* isoforge_device_name(const isoforge_device* device);

#endif
