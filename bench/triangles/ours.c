/* splatray, with its rays and results in the device's memory. */
#include "support.h"
#include "tracer.h"

#include <stdlib.h>

typedef struct {
    tracer base;
    const workload *work;
    spr_device *device;
    spr_scene *scene;
    spr_ray *rays;
    spr_surface_hit *hits;
    float *t; /* of pixels, or of any-hit rays */
    int32_t *primitives;
} our_tracer;

static double build(our_tracer *self) {
    const bench_mesh *mesh = self->work->mesh;
    const spr_part part = {
        .primitive_count = mesh->triangle_count,
        .vertices = {mesh->vertices, mesh->vertex_count, 0, SPR_FLOAT32, 3},
        .indices = mesh->triangles,
        .index_format = SPR_INDEX32,
    };
    spr_surfaces_def surfaces = spr_surfaces_def_default();
    surfaces.parts = &part;
    surfaces.part_count = 1;
    spr_instance_def instance = spr_instance_def_default();
    if (self->scene) spr_scene_release(self->scene);

    const double start = bench_seconds();
    BENCH_MUST(spr_geometry_create_surfaces(self->device, &surfaces, &instance.geometry, &error));
    BENCH_MUST(spr_scene_create(self->device, &self->scene, &error));
    BENCH_MUST(spr_scene_add(self->scene, &instance, NULL, &error));
    BENCH_MUST(spr_scene_commit(self->scene, &error));
    spr_geometry_release(instance.geometry);
    return bench_seconds() - start;
}

static void render(const our_tracer *self) {
    spr_render_def def = spr_render_def_default();
    def.memory = SPR_DEVICE_MEMORY;
    def.distance = self->t;
    def.primitive = self->primitives;
    BENCH_MUST(spr_render(self->scene, &self->work->camera, &def, &error));
}

static void intersect(const our_tracer *self, bench_task task) {
    spr_intersect_def def = spr_intersect_def_default();
    def.count = self->work->ray_count;
    def.memory = SPR_DEVICE_MEMORY;
    def.origins = (spr_array){self->rays->origin, sizeof(spr_ray)};
    def.directions = (spr_array){self->rays->direction, sizeof(spr_ray)};
    if (task == TASK_ANY) {
        def.query = SPR_ANY_HIT;
        def.tmax = (spr_array){&self->rays->tmax, sizeof(spr_ray)};
        def.t = self->t;
    } else {
        def.hits = self->hits;
    }
    BENCH_MUST(spr_intersect(self->scene, &def, &error));
}

static double run(tracer *base, bench_task task, int way) {
    (void)way;
    our_tracer *self = (our_tracer *)base;
    if (task == TASK_BUILD) return build(self);
    const double start = bench_seconds();
    if (task == TASK_CAMERA)
        render(self);
    else
        intersect(self, task);
    return bench_seconds() - start;
}

static void *fetch(const our_tracer *self, const void *array, size_t count, size_t size) {
    void *copy = bench_allocate(count, size);
    BENCH_MUST(spr_device_copy(self->device, copy, array, count * size, &error));
    return copy;
}

static void read_answers(tracer *base, bench_task task, answer *answers) {
    const our_tracer *self = (our_tracer *)base;
    const size_t count = workload_size(self->work, task);
    if (task == TASK_CLOSEST) {
        spr_surface_hit *hits = fetch(self, self->hits, count, sizeof *hits);
        for (size_t i = 0; i < count; i++) answers[i] = (answer){hits[i].t, hits[i].primitive};
        free(hits);
        return;
    }
    float *t = fetch(self, self->t, count, sizeof *t);
    for (size_t i = 0; i < count; i++) answers[i].t = t[i];
    free(t);
    if (task == TASK_ANY) return;

    int32_t *primitives = fetch(self, self->primitives, count, sizeof *primitives);
    for (size_t i = 0; i < count; i++) {
        const spr_ray ray = workload_ray(self->work, task, i);
        answers[i] = (answer){answers[i].t / length_of(ray.direction), primitives[i]};
    }
    free(primitives);
}

static void release(tracer *base) {
    our_tracer *self = (our_tracer *)base;
    void *arrays[] = {self->rays, self->hits, self->t, self->primitives};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        spr_device_free(self->device, arrays[i]);
    spr_scene_release(self->scene);
    free(self);
}

static void *allocate(spr_device *device, size_t count, size_t size) {
    void *array;
    BENCH_MUST(spr_device_allocate(device, count * size, &array, &error));
    return array;
}

tracer *tracer_ours(const workload *work, spr_device *device) {
    const size_t rays = work->ray_count;
    our_tracer *self = bench_allocate(1, sizeof *self);
    *self = (our_tracer){
        .base = {spr_device_get_info(device)->name, 1, run, read_answers, release},
        .work = work,
        .device = device,
        .rays = allocate(device, rays, sizeof *self->rays),
        .hits = allocate(device, rays, sizeof *self->hits),
        .t = allocate(device, rays + FRAME_PIXELS, sizeof *self->t),
        .primitives = allocate(device, FRAME_PIXELS, sizeof *self->primitives),
    };
    BENCH_MUST(spr_device_copy(device, self->rays, work->rays, rays * sizeof(spr_ray), &error));
    return &self->base;
}
