/* The rays that are cast at a mesh. */
#ifndef SPLATRAY_BENCH_TRIANGLES_WORKLOAD_H
#define SPLATRAY_BENCH_TRIANGLES_WORKLOAD_H

#include "mesh.h"

enum { FRAME_WIDTH = 1920, FRAME_HEIGHT = 1080, FRAME_PIXELS = FRAME_WIDTH * FRAME_HEIGHT };

typedef enum bench_task {
    TASK_BUILD,
    TASK_CAMERA,  /* a frame's distances and primitives */
    TASK_CLOSEST, /* the full hit of each incoherent ray */
    TASK_ANY,     /* whether each is blocked before its tmax */
    TASK_COUNT,
} bench_task;

typedef struct workload {
    const bench_mesh *mesh;
    spr_camera camera;
    /* Each runs from a random point of the mesh's box to a random point of a random triangle. Its
     * tmax, which only TASK_ANY heeds, is just short of there. */
    spr_ray *rays;
    size_t ray_count;
} workload;

/* The camera stands in a building, or before an object, with y up. */
workload workload_create(const bench_mesh *mesh, bool is_inside, size_t ray_count);
void workload_release(workload *work);

static inline size_t workload_size(const workload *work, bench_task task) {
    return task == TASK_CAMERA ? FRAME_PIXELS : work->ray_count;
}

spr_ray workload_ray(const workload *work, bench_task task, size_t index);

#endif
