/* One tile of a frame, from its rays to its pixels. */
#ifndef SPR_RENDER_TILE_H
#define SPR_RENDER_TILE_H

#include "render/lens.h"
#include "walk/beam_walk.h"

#define WHOLE_TILE (~(bit_set)0 >> (BIT_SET_SIZE - BEAM_PACKETS))

SPR_SHARED_INLINE int tile_columns(const lens *l) {
    return (l->width + TILE_WIDTH - 1) / TILE_WIDTH;
}

SPR_SHARED_INLINE int tile_count(const lens *l) {
    return tile_columns(l) * ((l->height + TILE_HEIGHT - 1) / TILE_HEIGHT);
}

SPR_SHARED_INLINE int frame_mode(const scene_view *scene, const frame_job *job) {
    return (scene_is_instanced(scene) ? MODE_INSTANCED : 0) | (job->raster ? MODE_RASTER : 0);
}

/* `limits` holds what the device would choose, which a caller may lower. */
SPR_SHARED_INLINE beam_limits frame_limits(beam_limits limits, spr_walk_def wanted) {
    if (wanted.k) limits.k = min_int(limits.k, wanted.k);
    if (wanted.evictions) limits.candidates = min_int(limits.candidates, wanted.evictions);
    if (wanted.checkpoints) limits.checkpoints = min_int(limits.checkpoints, wanted.checkpoints);
    return limits;
}

/* The limits to try after an overflow. False once they cannot grow. */
SPR_SHARED_INLINE bool beam_limits_grow(beam_limits *limits) {
    enum { GROWTH = 8, LARGEST = 1 << 28 };
    if (limits->candidates == LARGEST && limits->checkpoints == LARGEST) return false;
    limits->candidates = min_int(limits->candidates, LARGEST / GROWTH) * GROWTH;
    limits->checkpoints = min_int(limits->checkpoints, LARGEST / GROWTH) * GROWTH;
    return true;
}

SPR_INLINE int packet_x(int index) { return index % BEAM_COLUMNS * PACKET_WIDTH; }
SPR_INLINE int packet_y(int index) { return index / BEAM_COLUMNS * PACKET_HEIGHT; }

/* Returns those of the packets that lie in the frame. */
SPR_INLINE bit_set tile_begin(beam_walk *w, const frame_job *job, int x, int y, bit_set packets) {
    const lens *l = &job->lens;
    lens_aim_beam(l, x, y, &w->beam);
    w->beam.mask = job->mask;
    w->beam.wants_surface = job->distance || job->depth || job->instance || job->primitive;
    bit_set inside = 0;
    group_sync();
    FOR_EACH_BIT (index, packets) {
        const int left = packet_x((int)index), top = packet_y((int)index);
        if (x + left >= l->width || y + top >= l->height) continue;
        inside |= (bit_set)1 << index;

        packet p;
        float middle_u, middle_v;
        lens_aim_packet(l, left, top, &p, &middle_u, &middle_v);
        if (group_leader())
            w->cache->middle_u[index] = middle_u, w->cache->middle_v[index] = middle_v;
        const vmask has_ray =
            vi_less(vi_lane_numbers() % PACKET_WIDTH, vi_set(l->width - x - left)) &
            vi_less(vi_lane_numbers() / PACKET_WIDTH, vi_set(l->height - y - top));
        p.colour = v3_all(v_set(0));
        p.transmittance = v_select(has_ray, v_set(1), v_set(0));
        p.surface_t = v_set(INFINITY);
        p.surface_instance = p.surface_slot = vi_set(-1);
        w->packets[index] = p;
    }
    group_sync();
    return inside;
}

SPR_INLINE void pixel_store_surface(const scene_view *scene, const frame_job *job, size_t pixel,
                                    float distance, float depth, int instance, int slot, int mode) {
    if (job->distance) job->distance[pixel] = distance;
    if (job->depth) job->depth[pixel] = depth;
    if (job->instance)
        job->instance[pixel] = slot < 0 ? -1 : scene_instance(scene, instance, mode)->id;
    if (job->primitive)
        job->primitive[pixel] = slot < 0 ? -1 : scene_set(scene, instance, mode)->primitives[slot];
}

SPR_INLINE void packet_store(const beam_walk *w, const scene_view *scene, const frame_job *job,
                             int index, int x, int y, int mode) {
    packet *p = &w->packets[index];
    v3 colour = v3_fma(v3_set(job->background), p->transmittance, p->colour);
    vfloat alpha = 1 - p->transmittance;
    const v3 direction = packet_directions(p, &w->beam);
    vfloat distance = p->surface_t * v_sqrt(v3_dot(direction, direction));
    FOR_EACH_LANE (lane) {
        const int column = x + lane % PACKET_WIDTH, row = y + lane / PACKET_WIDTH;
        if (column >= job->lens.width || row >= job->lens.height) continue;
        const size_t pixel = (size_t)row * (size_t)job->lens.width + (size_t)column;
        const quad rgba = {LANE_OF(colour.x, lane), LANE_OF(colour.y, lane),
                           LANE_OF(colour.z, lane), LANE_OF(alpha, lane)};
        if (job->rgba) quad_store(job->rgba + 4 * pixel, rgba);
        if (w->beam.wants_surface)
            pixel_store_surface(scene, job, pixel, LANE_OF(distance, lane),
                                LANE_OF(p->surface_t, lane), LANE_OF_INT(p->surface_instance, lane),
                                LANE_OF_INT(p->surface_slot, lane), mode);
    }
}

/* Renders some of a tile's packets with a walk that has been given its memory. False, with nothing
 * stored, if that was too little. */
SPR_INLINE bool tile_render(beam_walk *w, const scene_view *scene, const frame_job *job, int tile,
                            bit_set packets, int mode) {
    const int x = tile % tile_columns(&job->lens) * TILE_WIDTH;
    const int y = tile / tile_columns(&job->lens) * TILE_HEIGHT;
    w->live = packets = tile_begin(w, job, x, y, packets);
    if (!beam_walk_run(w, scene, mode)) return false;
    FOR_EACH_BIT (index, packets)
        packet_store(w, scene, job, (int)index, x + packet_x((int)index), y + packet_y((int)index),
                     mode);
    return true;
}

#endif
