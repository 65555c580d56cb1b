/* Orders a list of splats by key, then instance, then index in the file. The list stays as it is:
 * the result is its positions, in order. */
#ifndef SPR_WALK_SORT_H
#define SPR_WALK_SORT_H

#include "walk/list.h"

/* Up to here, counting each entry's predecessors is quicker than anything with branches. */
enum { SHORT_SORT_LIMIT = LANES == 32 ? 256 : 32 * LANES };

typedef struct {
    int32_t key, instance, primitive;
} splat_rank;

SPR_INLINE bool rank_precedes(splat_rank a, splat_rank b) {
    if (a.key != b.key) return a.key < b.key;
    return a.instance != b.instance ? a.instance < b.instance : a.primitive < b.primitive;
}

SPR_INLINE splat_rank rank_of(const scene_view *scene, int32_t key, int instance, int slot,
                              int mode) {
    const splat_rank rank = {key, instance, scene_set(scene, instance, mode)->primitives[slot]};
    return rank;
}

SPR_INLINE splat_rank list_rank(const scene_view *scene, const list *l, int at, int mode) {
    return rank_of(scene, list_keys(l)[at], list_instance(l, at, mode), list_refs(l)[at], mode);
}

SPR_INLINE int count_preceding_ties(const scene_view *scene, const list *l, int at, int mode) {
    const splat_rank own = list_rank(scene, l, at, mode);
    int count = 0;
    SPR_NO_UNROLL
    for (int other = 0; other < l->count; other++)
        if (list_keys(l)[other] == own.key)
            count += rank_precedes(list_rank(scene, l, other, mode), own);
    return count;
}

SPR_INLINE void sort_short(const scene_view *scene, const list *l, int32_t *order, int mode) {
    const int32_t *keys = list_keys(l);
    const int count = l->count;
    for (int first = 0; first < count; first += LANES) {
        const vint key = vi_load(keys + first);
        vint place = vi_set(0), equals = vi_set(0);
        for (int other = 0; other < count; other++) {
            const vint other_key = vi_set(keys[other]);
            place = vi_count_if(place, vi_less(other_key, key));
            equals = vi_count_if(equals, vi_equal(other_key, key));
        }
        FOR_EACH_LANE (lane) {
            const int at = first + lane;
            if (at >= count) break;
            const bool tied = LANE_OF_INT(equals, lane) > 1;
            const int ties = SPR_UNLIKELY(tied) ? count_preceding_ties(scene, l, at, mode) : 0;
            order[LANE_OF_INT(place, lane) + ties] = at;
        }
    }
    group_sync();
}

/* A stable radix sort of (key, ref) pairs, one bit a pass, over only the bits that vary. */
SPR_INLINE void sort_by_bits(list *pairs, list *spare) {
    vint varying = vi_set(0);
    const vint sample = vi_set(list_keys(pairs)[0]);
    for (int first = 0; first < pairs->count; first += LANES) {
        const vint difference = vi_load(list_keys(pairs) + first) ^ sample;
        varying |= vi_select(m_within(first, pairs->count), difference, vi_set(0));
    }
    for (int32_t bits = group_or(varying); bits; bits &= bits - 1) {
        const list all = list_drain(pairs);
        spare->count = 0;
        for (int first = 0; first < all.count; first += LANES) {
            const entries e = list_load(&all, first, 0);
            const vmask clear = vi_equal(e.key & (bits & -bits), vi_set(0));
            group_sync();
            list_push(pairs, clear, e, 0);
            list_push(spare, m_not(clear) & m_within(first, all.count), e, 0);
        }
        group_sync();
        for (int first = 0; first < spare->count; first += LANES)
            list_push(pairs, m_within(first, spare->count), list_load(spare, first, 0), 0);
        group_sync();
    }
}

/* Keys are not negative. The order is left in the references of `pairs`. */
SPR_RARE void sort_long(const scene_view *scene, list l, list pairs, list spare, int mode) {
    int32_t *order = list_refs(&pairs);
    pairs.count = l.count;
    for (int field = 0; field < 3; field++) {
        if (field == 1 && !(mode & MODE_INSTANCED)) continue;
        for (int first = 0; first < l.count; first += LANES) {
            FOR_EACH_LANE (lane) {
                const int place = first + lane;
                if (place >= l.count) break;
                const int at = order[place] = field == 0 ? place : order[place];
                list_keys(&pairs)[place] = field == 0   ? list_rank(scene, &l, at, mode).primitive
                                           : field == 1 ? list_instances(&l)[at]
                                                        : list_keys(&l)[at];
            }
        }
        group_sync();
        sort_by_bits(&pairs, &spare);
    }
}

#endif
