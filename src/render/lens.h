/* Lenses. Each gives the ray of a pixel, and gathers the rays of a tile into a beam. */
#ifndef SPR_RENDER_LENS_H
#define SPR_RENDER_LENS_H

#include "render/jobs.h"
#include "walk/beam_state.h"

enum {
    TILE_WIDTH = BEAM_COLUMNS * PACKET_WIDTH,
    TILE_HEIGHT = BEAM_ROWS * PACKET_HEIGHT,
};

/* The variance that rasterisers add to every splat, in square pixels. */
#define PIXEL_FILTER_VARIANCE 0.3f

/* The direction of the ray through (x, y), of any length. */
SPR_INLINE vec3 lens_direction(const lens *l, float x, float y) {
    return mat3_apply(&l->to_world, vec3_make((x - l->cx) / l->fx, (y - l->cy) / l->fy, 1));
}

/* Where a point appears. False if it does not. */
SPR_INLINE bool lens_project(const lens *l, vec3 point, float *x, float *y) {
    const vec3 local = mat3_apply_transposed(&l->to_world, vec3_sub(point, l->eye));
    *x = l->cx + l->fx * local.x / local.z;
    *y = l->cy + l->fy * local.y / local.z;
    return local.z > 0 && *x >= 0 && *x < (float)l->width && *y >= 0 && *y < (float)l->height;
}

/* Sets the rays of the beam for the tile whose top left pixel is (x, y). */
SPR_INLINE void lens_aim_beam(const lens *l, int x, int y, beam *b) {
    const mat3 *m = &l->to_world;
    b->eye = l->eye;
    b->u = vec3_make(m->x.x, m->y.x, m->z.x);
    b->v = vec3_make(m->x.y, m->y.y, m->z.y);
    b->axis = vec3_make(m->x.z, m->y.z, m->z.z);
    b->w = lens_direction(l, (float)x + 0.5f * TILE_WIDTH, (float)y + 0.5f * TILE_HEIGHT);
    /* A twentieth of a pixel is for rounding. */
    b->half_u = (0.5f * (PACKET_WIDTH - 1) + 0.05f) / l->fx;
    b->half_v = (0.5f * (PACKET_HEIGHT - 1) + 0.05f) / l->fy;
    b->filter = sqrtf(PIXEL_FILTER_VARIANCE / (l->fx * l->fy));
}

/* Sets the rays of the packet whose top left pixel is (x, y) within its tile. */
SPR_INLINE void lens_aim_packet(const lens *l, int x, int y, packet *p, float *middle_u,
                                float *middle_v) {
    const float left = (float)x + 0.5f - 0.5f * TILE_WIDTH,
                top = (float)y + 0.5f - 0.5f * TILE_HEIGHT;
    const float pixel_u = 1 / l->fx, pixel_v = 1 / l->fy;
    p->u = (v_from_int(vi_lane_numbers() % PACKET_WIDTH) + left) * pixel_u;
    p->v = (v_from_int(vi_lane_numbers() / PACKET_WIDTH) + top) * pixel_v;
    *middle_u = (left + 0.5f * (PACKET_WIDTH - 1)) * pixel_u;
    *middle_v = (top + 0.5f * (PACKET_HEIGHT - 1)) * pixel_v;
}

#endif
