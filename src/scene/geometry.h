/* The object behind a spr_geometry. */
#ifndef SPR_SCENE_GEOMETRY_H
#define SPR_SCENE_GEOMETRY_H

#include "device/device.h"

#include <splatray/detail/layout.h>

struct spr_geometry {
    atomic_size_t references;
    spr_device *device;
    void *block;      /* in the device's memory */
    uint64_t version; /* changes whenever the block's content, bounds or address do */
    spr_geometry_info info;
    int stack_depth;
    bool is_splats;

    geometry_header header; /* for splats, a copy of the block's; otherwise zero */
    float reach;

    spr_block_header surfaces; /* for surfaces, a copy of the block's */
    uint32_t last_material_offset;
};

/* Returns once the geometry's queued work is done, with that work's status. */
spr_status spr_geometry_await(spr_geometry *geometry, spr_error *error);

void spr_geometry_retain(spr_geometry *geometry);

/* Checks an array of elements of `floats` floats each, and fills in its stride. */
spr_status spr_check_array(spr_array *array, size_t floats, const char *name, spr_error *error);

#endif
