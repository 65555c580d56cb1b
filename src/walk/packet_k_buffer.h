/* The ray look, by a k-buffer for each lane.
 *
 * Records come in the order of their nearest hits, so a new hit seldom moves more than a place or
 * two, and all hits before the current record's nearest are final. A lane whose buffer fills with
 * hits that are not final evicts the farthest, and finds it again in another pass. */
#ifndef SPR_WALK_PACKET_K_BUFFER_H
#define SPR_WALK_PACKET_K_BUFFER_H

#include "walk/packet.h"

static_assert((K_BUFFER_SIZE & (K_BUFFER_SIZE - 1)) == 0, "the ring wraps by a mask");

typedef struct {
    k_buffers *ring;
    vint head, tail;
    vfloat from, to; /* this pass takes hits from `from` up to `to`, */
    vint repeats;    /* except so many at `from` exactly, which an earlier pass blended */
} k_pass;

SPR_INLINE int ring_place(int position) { return position & (K_BUFFER_SIZE - 1); }

SPR_INLINE void k_buffer_insert(k_pass *pass, int lane, int k, float t, float alpha,
                                const record *r, int mode) {
    k_buffers *ring = pass->ring;
    const int head = LANE_OF_INT(pass->head, lane);
    int position = LANE_OF_INT(pass->tail, lane);
    if (SPR_UNLIKELY(position - head == k)) {
        const float farthest = ring->t[ring_place(--position)][lane];
        LANE_OF(pass->to, lane) = farthest > t ? farthest : t;
        if (farthest <= t) return;
    }
    LANE_OF_INT(pass->tail, lane) = position + 1;
    SPR_NO_UNROLL
    for (; position > head; position--) {
        const int from = ring_place(position - 1), to = ring_place(position);
        const float other = ring->t[from][lane];
        if (other <= t) break;
        ring->t[to][lane] = other;
        ring->alpha[to][lane] = ring->alpha[from][lane];
        ring->slot[to][lane] = ring->slot[from][lane];
        if (mode & MODE_INSTANCED) ring->instance[to][lane] = ring->instance[from][lane];
    }
    const int place = ring_place(position);
    ring->t[place][lane] = t;
    ring->alpha[place][lane] = alpha;
    ring->slot[place][lane] = r->slot;
    if (mode & MODE_INSTANCED) ring->instance[place][lane] = r->instance;
}

/* Blends every lane's hits that are nearer than `bound`. `any` names some real splat. */
SPR_INLINE void k_buffer_flush(k_pass *pass, packet *p, const beam_walk *w, const scene_view *scene,
                               vfloat bound, int any_instance, int any_slot, int mode) {
    const v3 directions = packet_directions(p, &w->beam);
    SPR_NO_UNROLL
    for (;;) {
        packet_hits h;
        vint slot, instance = vi_set(0);
        FOR_EACH_LANE (lane) {
            const int place = ring_place(LANE_OF_INT(pass->head, lane));
            LANE_OF(h.t, lane) = pass->ring->t[place][lane];
            LANE_OF(h.alpha, lane) = pass->ring->alpha[place][lane];
            LANE_OF_INT(slot, lane) = pass->ring->slot[place][lane];
            if (mode & MODE_INSTANCED)
                LANE_OF_INT(instance, lane) = pass->ring->instance[place][lane];
        }
        h.hit = vi_less(pass->head, pass->tail) & v_less(h.t, bound) & packet_open(p);
        if (!group_any(h.hit)) return;
        pass->head = vi_count_if(pass->head, h.hit);
        slot = vi_select(h.hit, slot, vi_set(any_slot));
        instance = vi_select(h.hit, instance, vi_set(any_instance));
        const v3 colour = colours_along(scene, instance, slot, directions, mode);
        packet_blend(p, h, colour, instance, slot, w->beam.wants_surface);
    }
}

/* How many of each lane's buffered hits lie exactly at its `to`. */
SPR_INLINE vint k_buffer_count_at_end(const k_pass *pass) {
    vint count = vi_set(0);
    FOR_EACH_LANE (lane) {
        for (int position = LANE_OF_INT(pass->head, lane); position < LANE_OF_INT(pass->tail, lane);
             position++)
            LANE_OF_INT(count, lane) +=
                pass->ring->t[ring_place(position)][lane] == LANE_OF(pass->to, lane);
    }
    return count;
}

/* Offers the records to the lanes. False once no lane has a use for more. */
SPR_INLINE bool k_buffer_fill(k_pass *pass, packet *p, const beam_walk *w, const scene_view *scene,
                              int packet_index, int count, int mode) {
    const int k = w->limits.k;
    record_cursor cursor = records_touching(w->cache, packet_index, count);
    for (int row; records_next(&cursor, &row);) {
        const record r = record_load(w->cache, row);
        packet_hits h = packet_test(p, &r, false, mode);
        h.hit &= v_at_most(pass->from, h.t) & v_less(h.t, pass->to) & packet_open(p);
        const vmask repeated =
            h.hit & vi_less(vi_set(0), pass->repeats) & v_at_most(h.t, pass->from);
        const vmask full = h.hit & vi_equal(pass->tail - pass->head, vi_set(k));
        if (group_any(full | repeated)) {
            pass->repeats -= vi_count_if(vi_set(0), repeated);
            h.hit &= m_not(repeated);
            const vfloat nearest = v_set(r.nearest);
            k_buffer_flush(pass, p, w, scene, v_min(nearest, pass->to), r.instance, r.slot, mode);
            if (!group_any(packet_open(p) & v_less(nearest, pass->to))) return false;
            h.hit &= packet_open(p);
        }
        const vint takes = vi_count_if(vi_set(0), h.hit);
        FOR_EACH_LANE (lane) {
            if (LANE_OF_INT(takes, lane))
                k_buffer_insert(pass, lane, k, LANE_OF(h.t, lane), LANE_OF(h.alpha, lane), &r,
                                mode);
        }
    }
    return true;
}

/* Blends the round. Unless it is too long for the records, they are set up already. */
SPR_INLINE void packet_blend_by_k_buffer(packet *p, beam_walk *w, const scene_view *scene,
                                         int packet_index, int mode) {
    const vfloat far = v_set(bits_float(w->far));
    k_pass pass = {&w->cache->nearest,         vi_set(0), vi_set(0),
                   v_set(bits_float(w->near)), far,       vi_set(0)};
    SPR_NO_UNROLL
    for (;;) {
        const vint earlier_repeats = pass.repeats;
        SPR_NO_UNROLL
        for (int start = 0; start < w->round.count; start += BEAM_RECORDS) {
            int count = w->round.count;
            if (SPR_UNLIKELY(count > BEAM_RECORDS))
                count = records_set_up(w, scene, start, (bit_set)1 << packet_index, false, mode);
            if (!k_buffer_fill(&pass, p, w, scene, packet_index, count, mode)) break;
        }
        const bool evicted = group_any(v_less(pass.to, far) & packet_open(p));
        if (evicted) {
            const vmask stalled = v_at_most(pass.to, pass.from);
            pass.repeats =
                k_buffer_count_at_end(&pass) + vi_select(stalled, earlier_repeats, vi_set(0));
        }
        k_buffer_flush(&pass, p, w, scene, v_set(INFINITY), list_instance(&w->round, 0, mode),
                       list_refs(&w->round)[0], mode);
        if (!evicted || !group_any(v_less(pass.to, far) & packet_open(p))) return;
        pass.head = pass.tail;
        pass.from = pass.to;
        pass.to = far;
    }
}

#endif
