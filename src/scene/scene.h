/* The object behind a spr_scene. */
#ifndef SPR_SCENE_SCENE_H
#define SPR_SCENE_SCENE_H

#include "scene/geometry.h"

typedef struct {
    spr_geometry *geometry;
    placed_set placed;
} scene_entry;

struct spr_scene {
    spr_device *device;
    scene_entry *entries;
    size_t count, capacity;
    bool edited;

    /* As of the last commit. */
    void *block; /* the instances and their tree, in the device's memory */
    scene_view view;
    spr_scene_info info;
};

spr_status spr_scene_check_committed(const spr_scene *scene, spr_error *error);

#endif
