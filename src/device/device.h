/* The object behind a spr_device. */
#ifndef SPR_DEVICE_DEVICE_H
#define SPR_DEVICE_DEVICE_H

#include "device/backend.h"

#include <stdatomic.h>

struct spr_device {
    atomic_size_t references;
    spr_host host;
    const spr_backend *backend;
    void *state;     /* the backend's */
    void *cpu_state; /* spr_cpu_backend's, since every device can build on the host */
    const struct spr_builder *cpu_builder;
    spr_device_info info;
    /* Changes whenever any geometry's version does, or a change to one is queued. */
    _Atomic uint64_t geometry_epoch;
};

void spr_device_retain(spr_device *device);

/* Moves `bytes` from spr_host_allocate into the device's memory, or leaves them where they are if
 * that is the host's. `place` first gets the new address, to store what depends on it. The host
 * memory is no longer the caller's, even after a failure. */
spr_status spr_device_move_in(spr_device *device, void *host_memory, size_t bytes,
                              void (*place)(void *user, void *host_memory, const void *address),
                              void *user, void **address, spr_error *error);

#endif
