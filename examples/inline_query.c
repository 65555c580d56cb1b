/* An inline query in plain C: how much light passes through panes of tinted glass.
 *
 * The caller steps through the candidates and decides on each, with no callbacks. Each triangle
 * carries its own transparency, so deciding looks nothing up. */
#include "example.h"

#include <splatray/query.h>

/* The panes may come in any order, since their transparencies only multiply. */
static float transmittance(const spr_query_scene *scene, const spr_ray *ray) {
    float passed = 1;
    spr_query query;
    spr_query_begin(&query, scene, ray, UINT32_MAX);
    while (passed > 0 && spr_query_next(&query))
        passed *= *(const float *)spr_query_candidate_data(&query);
    return passed;
}

/* Committing a candidate drops all that lie beyond it. */
static spr_surface_hit nearest_opaque(const spr_query_scene *scene, const spr_ray *ray) {
    spr_query query;
    spr_query_begin(&query, scene, ray, UINT32_MAX);
    while (spr_query_next(&query))
        if (*(const float *)spr_query_candidate_data(&query) == 0) spr_query_commit(&query);
    return spr_query_hit(&query);
}

int main(void) {
    enum { PANES = 4 };
    const float transparencies[PANES] = {0.5f, 0.8f, 0, 0};
    float corners[PANES][3][3];
    for (int i = 0; i < PANES; i++) {
        const float z = (float)i + 1;
        memcpy(corners[i], (float[3][3]){{-1, -1, z}, {1, -1, z}, {0, 1, z}}, sizeof corners[i]);
    }
    spr_surfaces_def panes = spr_surfaces_def_default();
    panes.parts = &(spr_part){
        .primitive_count = PANES,
        .vertices = {.data = corners, .count = 3 * PANES, .format = SPR_FLOAT32, .components = 3},
        .data = {.buffer = transparencies, .size = sizeof(float)},
    };
    panes.part_count = 1;
    const world w = world_open(SPR_DEVICE_CPU);
    world_add(w, &panes, 0);
    MUST(spr_scene_commit(w.scene, &error));

    spr_query_scene scene;
    MUST(spr_scene_get_query(w.scene, &scene, &error));
    spr_ray ray = {.origin = {0, 0, 0}, .direction = {0, 0, 1}, .tmax = 2.5f};
    EXPECT_NEAR(transmittance(&scene, &ray), 0.5f * 0.8f);
    ray.tmax = INFINITY;
    EXPECT(transmittance(&scene, &ray) == 0);
    EXPECT(nearest_opaque(&scene, &ray).primitive == 2);
    world_close(w);
    return 0;
}
