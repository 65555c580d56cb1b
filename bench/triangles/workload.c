#include "workload.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

static spr_view view_of(const spr_box *box, bool is_inside) {
    spr_view view = {.up = {0, 1, 0}, .fov = is_inside ? 60 : 40};
    double size[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = box->max[axis] - box->min[axis];
        view.eye[axis] = view.target[axis] = box->min[axis] + size[axis] / 2;
    }
    if (is_inside) { /* near the floor, looking down the building's length */
        const int along = size[0] > size[2] ? 0 : 2;
        view.eye[along] -= 0.3 * size[along];
        view.eye[1] -= 0.35 * size[1];
        view.target[1] -= 0.25 * size[1];
    } else { /* near enough to fill the frame's height */
        const double distance = size[2] / 2 + 1.1 * fmax(size[1], size[0] / 1.5);
        view.eye[0] += 0.3 * distance, view.eye[1] += 0.2 * distance, view.eye[2] += distance;
    }
    return view;
}

static spr_ray incoherent_ray(const bench_mesh *mesh, uint64_t *seed) {
    const size_t chosen = (size_t)((double)bench_random(seed) * (double)mesh->triangle_count);
    const uint32_t *corners = mesh->triangles[chosen];
    const float *a = mesh->vertices[corners[0]], *b = mesh->vertices[corners[1]],
                *c = mesh->vertices[corners[2]];
    float u = bench_random(seed), v = bench_random(seed);
    if (u + v > 1) u = 1 - u, v = 1 - v;

    spr_ray ray = {.tmax = 0.99f};
    for (int axis = 0; axis < 3; axis++) {
        const float low = mesh->bounds.min[axis], high = mesh->bounds.max[axis];
        ray.origin[axis] = low + (high - low) * bench_random(seed);
        ray.direction[axis] = (1 - u - v) * a[axis] + u * b[axis] + v * c[axis] - ray.origin[axis];
    }
    return ray;
}

workload workload_create(const bench_mesh *mesh, bool is_inside, size_t ray_count) {
    workload work = {mesh, spr_camera_default(), bench_allocate(ray_count, sizeof(spr_ray)),
                     ray_count};
    const spr_view view = view_of(&mesh->bounds, is_inside);
    BENCH_MUST(spr_camera_look_at(&work.camera, &view, FRAME_WIDTH, FRAME_HEIGHT, &error));
    uint64_t seed = 1;
    for (size_t i = 0; i < ray_count; i++) work.rays[i] = incoherent_ray(mesh, &seed);
    return work;
}

void workload_release(workload *work) { free(work->rays); }

spr_ray workload_ray(const workload *work, bench_task task, size_t index) {
    if (task != TASK_CAMERA) return work->rays[index];
    spr_ray ray = {.tmax = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = work->camera.to_world.m[axis][3];
        ray.direction[axis] = bench_pixel_direction(&work->camera, (int)(index % FRAME_WIDTH),
                                                    (int)(index / FRAME_WIDTH), axis);
    }
    return ray;
}
