/* A frame's surfaces on the CPU. Rays from one eye go through triangles in bundles; others, and
 * those that meet other primitives or call functions, go one by one. */
#include "cpu/kernels.h"
#include "cpu/seats.h"
#include "render/surface_pixels.h"
#include "walk/bundle_walk.h"

/* A bundle is square, so its packets lie as a packet's rays do, turned on their side. */
enum { BUNDLE_COLUMNS = PACKET_HEIGHT, BUNDLE_SIDE = LANES, TASK_SIDE = 64 };

typedef struct {
    const spr_query_scene *scene;
    const frame_job *job;
    int columns; /* of tasks */
} surface_loop;

static int packet_left(int x, int index) { return x + index % BUNDLE_COLUMNS * PACKET_WIDTH; }
static int packet_top(int y, int index) { return y + index / BUNDLE_COLUMNS * PACKET_HEIGHT; }

static void store_bundle(const spr_query_scene *shared_scene, const frame_job *shared_job,
                         const bundle *b, const vfloat *cosines, int x, int y) {
    /* Copies, which the compiler can see that no output overwrites. */
    const spr_query_scene scene = *shared_scene;
    const frame_job job = {.rgba = shared_job->rgba,
                           .normal = shared_job->normal,
                           .distance = shared_job->distance,
                           .depth = shared_job->depth,
                           .instance = shared_job->instance,
                           .primitive = shared_job->primitive};
    const int width = shared_job->lens.width, height = shared_job->lens.height;
    for (int index = 0; index < LANES; index++) {
        const bundle_packet *p = &b->packets[index];
        const int left = packet_left(x, index), top = packet_top(y, index);
        for (int row = 0; row < min_int(PACKET_HEIGHT, height - top); row++) {
            for (int column = 0; column < min_int(PACKET_WIDTH, width - left); column++) {
                const int lane = row * PACKET_WIDTH + column, place = LANE_OF_INT(p->place, lane);
                const size_t pixel = (size_t)(top + row) * (size_t)width + (size_t)(left + column);
                const spr_contact contact = {LANE_OF(p->t, lane),        LANE_OF(p->u, lane),
                                             LANE_OF(p->v, lane),        place >> 2,
                                             LANE_OF_INT(p->leaf, lane), place & 3};
                pixel_store_contact(&scene, &job, pixel, &contact, LANE_OF(cosines[index], lane));
                if (!frame_wants_shading(&job)) continue;
                const spr_ray unused = {0}; /* a triangle's normal needs no ray */
                const spr_surface_hit hit = spr_contact_describe(&scene, &unused, &contact);
                pixel_store_shading(&scene, shared_job, pixel, &contact, &hit,
                                    v3_lane(&p->direction, lane));
            }
        }
    }
}

static_assert(SPR_LEAF_WIDTH == 4, "store_bundle splits a place by bits");

static bool render_bundle(const spr_query_scene *scene, const frame_job *job, int x, int y) {
    bundle b;
    vfloat cosines[LANES];
    b.origin = job->lens.eye;
    b.mask = job->mask;
    bit_set chosen = 0;
    for (int index = 0; index < LANES; index++) {
        const lens_rays rays = packet_rays(&job->lens, packet_left(x, index), packet_top(y, index));
        b.packets[index] = (bundle_packet){.direction = rays.direction,
                                           .t = v_select(rays.exists, v_set(INFINITY), v_set(0)),
                                           .place = vi_set(-1)};
        cosines[index] = rays.cosine;
        chosen |= (bit_set)group_any(rays.exists) << index;
    }
    if (chosen && !bundle_walk(&b, scene, scene->tree ? -1 : 0, chosen)) return false;
    store_bundle(scene, job, &b, cosines, x, y);
    return true;
}

static void render_task(void *user, size_t task, seat *s) {
    (void)s;
    const surface_loop *loop = user;
    const lens *l = &loop->job->lens;
    const bool in_bundles =
        loop->scene->only_triangles && !loop->scene->has_filters && !(l->mode & MODE_SHIFTED);
    const int left = (int)task % loop->columns * TASK_SIDE,
              top = (int)task / loop->columns * TASK_SIDE;
    for (int y = top; y < min_int(top + TASK_SIDE, l->height); y += BUNDLE_SIDE) {
        for (int x = left; x < min_int(left + TASK_SIDE, l->width); x += BUNDLE_SIDE) {
            if (in_bundles && render_bundle(loop->scene, loop->job, x, y)) continue;
            for (int index = 0; index < LANES; index++)
                packet_render_singly(loop->scene, loop->job, packet_left(x, index),
                                     packet_top(y, index), false);
        }
    }
}

spr_status FOR_THIS_ISA(spr_cpu_render_surfaces)(spr_host *host, const scene_view *scene,
                                                 const frame_job *job, spr_call *call,
                                                 spr_error *error) {
    surface_loop loop = {&scene->surfaces, job, (job->lens.width + TASK_SIDE - 1) / TASK_SIDE};
    const int rows = (job->lens.height + TASK_SIDE - 1) / TASK_SIDE;
    return seats_run(host, (size_t)loop.columns * (size_t)rows, render_task, &loop, call, error);
}
