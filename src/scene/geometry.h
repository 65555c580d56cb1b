/* The object behind a spr_geometry. */
#ifndef SPR_SCENE_GEOMETRY_H
#define SPR_SCENE_GEOMETRY_H

#include "device/device.h"

struct spr_geometry {
    atomic_size_t references;
    spr_device *device;
    void *block;            /* in the device's memory */
    geometry_header header; /* a copy of the block's */
    spr_geometry_info info;
    float reach;
    int stack_depth;
};

void spr_geometry_retain(spr_geometry *geometry);

/* Checks an array of elements of `floats` floats each, and fills in its stride. */
spr_status spr_check_array(spr_array *array, size_t floats, const char *name, spr_error *error);

#endif
