/* Custom primitives on the GPU: a kernel of your own steps through the boxes along each ray, and
 * intersects what is in them. Here that is a row of octahedra. */
#include "example.h"

#include <splatray/query.h>

enum { GEMS = 100, RAYS = 4096 };

struct gem {
    float centre[3], radius; /* its surface is |x| + |y| + |z| = radius */
};

/* The ray enters a convex solid where it last crosses a face's plane inwards. */
static __device__ void intersect_gem(spr_query *query) {
    const gem g = *(const gem *)spr_query_candidate_data(query);
    const spr_ray ray = spr_query_local_ray(query);
    float enter = -INFINITY, leave = INFINITY, normal[3] = {};
    for (int face = 0; face < 8; face++) {
        float n[3], height = -g.radius, climb = 0;
        for (int axis = 0; axis < 3; axis++) {
            n[axis] = face >> axis & 1 ? -1 : 1;
            height += n[axis] * (ray.origin[axis] - g.centre[axis]);
            climb += n[axis] * ray.direction[axis];
        }
        const float t = -height / climb;
        if (climb >= 0) {
            leave = fminf(leave, t);
        } else if (t > enter) {
            enter = t;
            memcpy(normal, n, sizeof normal);
        }
    }
    if (enter <= leave) spr_query_commit_custom(query, enter, 0, 0, normal);
}

static __host__ __device__ float x_of_ray(int index) { return (index + 0.5f) * GEMS / RAYS; }

static __global__ void look_down(spr_query_scene scene, spr_surface_hit *hits) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    const spr_ray ray = {{x_of_ray(index), 0.1f, 5}, {0, 0, -1}, 0, INFINITY};
    spr_query query;
    spr_query_begin(&query, &scene, &ray, UINT32_MAX);
    while (spr_query_next(&query)) {
        if (spr_query_candidate_kind(&query) == SPR_BOXES)
            intersect_gem(&query);
        else
            spr_query_commit(&query);
    }
    hits[index] = spr_query_hit(&query);
}

static void add_gems(world w) {
    gem gems[GEMS];
    float boxes[GEMS][2][3];
    for (int i = 0; i < GEMS; i++) {
        gems[i] = {{i + 0.5f, 0, 1}, 0.5f};
        for (int axis = 0; axis < 3; axis++) {
            boxes[i][0][axis] = gems[i].centre[axis] - gems[i].radius;
            boxes[i][1][axis] = gems[i].centre[axis] + gems[i].radius;
        }
    }
    spr_part part = {};
    part.primitive_count = GEMS;
    part.vertices = {boxes, 2 * GEMS, 0, SPR_FLOAT32, 3};
    part.data = {gems, sizeof(gem), 0, 0};
    spr_surfaces_def surfaces = spr_surfaces_def_default();
    surfaces.kind = SPR_BOXES;
    surfaces.parts = &part;
    surfaces.part_count = 1;
    world_add(w, &surfaces, 0);
}

int main() {
    const world w = world_open(SPR_DEVICE_CUDA);
    add_gems(w);
    const float ground[3][3] = {{-500, -100, 0}, {500, -100, 0}, {0, 100, 0}};
    world_add_plain(w, SPR_TRIANGLES, 1, ground, NULL, 0);
    MUST(spr_scene_commit(w.scene, &error));

    spr_query_scene scene;
    MUST(spr_scene_get_query(w.scene, &scene, &error));
    static spr_surface_hit hits[RAYS];
    void *device_hits;
    MUST(spr_device_allocate(w.device, sizeof hits, &device_hits, &error));
    look_down<<<RAYS / 128, 128>>>(scene, (spr_surface_hit *)device_hits);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
    MUST(spr_device_copy(w.device, hits, device_hits, sizeof hits, &error));

    for (int i = 0; i < RAYS; i++) {
        const float x = x_of_ray(i), rise = 0.4f - fabsf(x - floorf(x) - 0.5f);
        EXPECT_NEAR(hits[i].t, rise > 0 ? 4 - rise : 5);
        EXPECT_NEAR(hits[i].normal[2], rise > 0 ? sqrtf(1 / 3.f) : 1);
        EXPECT(hits[i].primitive == (rise > 0 ? (int)x : 0));
    }
    spr_device_free(w.device, device_hits);
    world_close(w);
    return 0;
}
