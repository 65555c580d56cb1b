/* Embree 4, set up as its manual advises: buffers shared in place, denormals flushed, unused
 * features masked off, and camera rays flagged as coherent and cast tile by tile. It is spared
 * the normalising of directions and normals, which splatray's times include. */
#include "embree_scene.h"
#include "tracer.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { PACKET_SIDE = 4, PACKET = 16, TILE_SIDE = 24, RAYS_IN_A_JOB = 1024 };
enum { TILE_COLUMNS = FRAME_WIDTH / TILE_SIDE, TILES = TILE_COLUMNS * (FRAME_HEIGHT / TILE_SIDE) };
_Static_assert(TILES *TILE_SIDE *TILE_SIDE == FRAME_PIXELS, "whole tiles cover the frame");

typedef struct {
    float u, v, normal[3];
} hit_details;

typedef struct {
    tracer base;
    const workload *work;
    int threads;
    bool is_watertight;
    RTCDevice device;
    RTCScene scene;
    answer *answers;
    hit_details *details; /* of TASK_CLOSEST */

    /* The run in progress. */
    bench_task task;
    bool in_packets;
    struct RTCIntersectArguments closest;
    struct RTCOccludedArguments any;
} embree_tracer;

static double build(embree_tracer *self) {
    if (self->scene) rtcReleaseScene(self->scene);

    const double start = bench_seconds();
    self->scene = embree_scene_of(self->device, self->work->mesh, self->is_watertight);
    return bench_seconds() - start;
}

/* ---- Single rays ---- */

static inline struct RTCRayHit single_ray(const float origin[3], const float direction[3],
                                          float tmax) {
    struct RTCRayHit one;
    one.ray = (struct RTCRay){
        origin[0], origin[1],  origin[2], 0, direction[0], direction[1], direction[2], 0,
        tmax,      UINT32_MAX, 0,         0};
    one.hit.geomID = one.hit.primID = RTC_INVALID_GEOMETRY_ID;
    return one;
}

static void cast_pixels_singly(embree_tracer *self, int left, int top) {
    const spr_camera *camera = &self->work->camera;
    const float(*pose)[4] = camera->to_world.m;
    const float eye[3] = {pose[0][3], pose[1][3], pose[2][3]};
    for (int i = 0; i < PACKET; i++) {
        const int x = left + i % PACKET_SIDE, y = top + i / PACKET_SIDE;
        float direction[3];
        for (int axis = 0; axis < 3; axis++)
            direction[axis] = bench_pixel_direction(camera, x, y, axis);
        struct RTCRayHit one = single_ray(eye, direction, INFINITY);
        rtcIntersect1(self->scene, &one, &self->closest);
        self->answers[y * FRAME_WIDTH + x] = (answer){one.ray.tfar, (int32_t)one.hit.primID};
    }
}

static void cast_rays_singly(embree_tracer *self, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) {
        const spr_ray *ray = &self->work->rays[i];
        struct RTCRayHit one = single_ray(ray->origin, ray->direction, ray->tmax);
        if (self->task == TASK_ANY) {
            rtcOccluded1(self->scene, &one.ray, &self->any);
            self->answers[i].t = one.ray.tfar;
            continue;
        }
        one.ray.tfar = INFINITY;
        rtcIntersect1(self->scene, &one, &self->closest);
        const struct RTCHit *hit = &one.hit;
        self->answers[i] = (answer){one.ray.tfar, (int32_t)hit->primID};
        self->details[i] = (hit_details){hit->u, hit->v, {hit->Ng_x, hit->Ng_y, hit->Ng_z}};
    }
}

/* ---- Packets ---- */

typedef struct {
    struct RTCRayHit16 lanes;
    _Alignas(64) int valid[PACKET];
} packet;

static inline void set_lane(packet *p, int lane, const float origin[3], const float direction[3],
                            float tmax) {
    struct RTCRay16 *ray = &p->lanes.ray;
    ray->org_x[lane] = origin[0], ray->dir_x[lane] = direction[0];
    ray->org_y[lane] = origin[1], ray->dir_y[lane] = direction[1];
    ray->org_z[lane] = origin[2], ray->dir_z[lane] = direction[2];
    ray->tnear[lane] = ray->time[lane] = 0, ray->tfar[lane] = tmax;
    ray->mask[lane] = UINT32_MAX, ray->flags[lane] = 0;
    p->lanes.hit.geomID[lane] = p->lanes.hit.primID[lane] = RTC_INVALID_GEOMETRY_ID;
    p->valid[lane] = -1;
}

static inline answer lane_answer(const packet *p, int lane) {
    return (answer){p->lanes.ray.tfar[lane], (int32_t)p->lanes.hit.primID[lane]};
}

static void cast_pixels_together(embree_tracer *self, int left, int top) {
    const spr_camera *camera = &self->work->camera;
    const float(*pose)[4] = camera->to_world.m;
    const float eye[3] = {pose[0][3], pose[1][3], pose[2][3]};
    packet p;
    for (int lane = 0; lane < PACKET; lane++) {
        const int x = left + lane % PACKET_SIDE, y = top + lane / PACKET_SIDE;
        const float direction[3] = {bench_pixel_direction(camera, x, y, 0),
                                    bench_pixel_direction(camera, x, y, 1),
                                    bench_pixel_direction(camera, x, y, 2)};
        set_lane(&p, lane, eye, direction, INFINITY);
    }
    rtcIntersect16(p.valid, self->scene, &p.lanes, &self->closest);
    for (int y = 0; y < PACKET_SIDE; y++)
        for (int x = 0; x < PACKET_SIDE; x++)
            self->answers[(top + y) * FRAME_WIDTH + left + x] =
                lane_answer(&p, y * PACKET_SIDE + x);
}

static void cast_rays_together(embree_tracer *self, size_t first) {
    const bool is_any = self->task == TASK_ANY;
    packet p;
    for (int lane = 0; lane < PACKET; lane++) {
        const spr_ray *ray = &self->work->rays[first + lane];
        set_lane(&p, lane, ray->origin, ray->direction, is_any ? ray->tmax : INFINITY);
    }
    if (is_any)
        rtcOccluded16(p.valid, self->scene, &p.lanes.ray, &self->any);
    else
        rtcIntersect16(p.valid, self->scene, &p.lanes, &self->closest);
    const struct RTCHit16 *hit = &p.lanes.hit;
    for (int i = 0; i < PACKET; i++) {
        self->answers[first + i] = lane_answer(&p, i);
        if (!is_any)
            self->details[first + i] =
                (hit_details){hit->u[i], hit->v[i], {hit->Ng_x[i], hit->Ng_y[i], hit->Ng_z[i]}};
    }
}

/* ---- Jobs ---- */

static void cast_tile(embree_tracer *self, int tile) {
    const int left = tile % TILE_COLUMNS * TILE_SIDE, top = tile / TILE_COLUMNS * TILE_SIDE;
    for (int y = top; y < top + TILE_SIDE; y += PACKET_SIDE)
        for (int x = left; x < left + TILE_SIDE; x += PACKET_SIDE)
            (self->in_packets ? cast_pixels_together : cast_pixels_singly)(self, x, y);
}

static void cast_rays(embree_tracer *self, size_t first) {
    size_t left = self->work->ray_count - first;
    if (left > RAYS_IN_A_JOB) left = RAYS_IN_A_JOB;
    for (; self->in_packets && left >= PACKET; first += PACKET, left -= PACKET)
        cast_rays_together(self, first);
    cast_rays_singly(self, first, left);
}

static void do_job(void *user, size_t job) {
    embree_tracer *self = user;
#ifdef __SSE__
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
    if (self->task == TASK_CAMERA)
        cast_tile(self, (int)job);
    else
        cast_rays(self, job * RAYS_IN_A_JOB);
#ifdef __SSE__
    _mm_setcsr(mode);
#endif
}

static double run(tracer *base, bench_task task, int way) {
    embree_tracer *self = (embree_tracer *)base;
    if (task == TASK_BUILD) return build(self);
    self->task = task;
    self->in_packets = way == 1;
    rtcInitIntersectArguments(&self->closest);
    rtcInitOccludedArguments(&self->any);
    self->closest.feature_mask = self->any.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;
    if (task == TASK_CAMERA) self->closest.flags = RTC_RAY_QUERY_FLAG_COHERENT;

    const size_t ray_jobs = (self->work->ray_count + RAYS_IN_A_JOB - 1) / RAYS_IN_A_JOB;
    const double start = bench_seconds();
    spr_parallel_for(self->threads, task == TASK_CAMERA ? TILES : ray_jobs, do_job, self);
    return bench_seconds() - start;
}

static void read_answers(tracer *base, bench_task task, answer *answers) {
    const embree_tracer *self = (embree_tracer *)base;
    for (size_t i = 0; i < workload_size(self->work, task); i++) {
        answers[i] = self->answers[i];
        /* Embree marks a blocked ray with minus infinity, and leaves the others alone. */
        if (task == TASK_ANY) answers[i].t = answers[i].t < 0 ? 0 : INFINITY;
    }
}

static void release(tracer *base) {
    embree_tracer *self = (embree_tracer *)base;
    rtcReleaseScene(self->scene);
    rtcReleaseDevice(self->device);
    free(self->answers);
    free(self->details);
    free(self);
}

tracer *tracer_embree(const workload *work, int threads, bool is_watertight) {
    char config[32];
    snprintf(config, sizeof config, "threads=%d", threads);
    embree_tracer *self = bench_allocate(1, sizeof *self);
    *self = (embree_tracer){
        .base = {is_watertight ? "Embree, watertight" : "Embree, default", 2, run, read_answers,
                 release},
        .work = work,
        .threads = threads,
        .is_watertight = is_watertight,
        .device = rtcNewDevice(config),
        .answers = bench_allocate(work->ray_count + FRAME_PIXELS, sizeof *self->answers),
        .details = bench_allocate(work->ray_count, sizeof *self->details),
    };
    if (!self->device) bench_fail("Embree did not start");
    return &self->base;
}
