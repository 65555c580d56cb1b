/* An unordered list of nodes, leaves or splats, each with a key that says how near it is. It is
 * stored by field, so that a group reads and writes it in whole vectors or coalesced lines. */
#ifndef SPR_WALK_LIST_H
#define SPR_WALK_LIST_H

#include "kernel/lanes.h"
#include "kernel/layout.h"

/* Keys are integers that order as their floats do. */
enum { KEY_NONE = INT32_MAX };

SPR_INLINE vint keys_of(vfloat t) { return v_bits(t) ^ ((v_bits(t) >> 31) & INT32_MAX); }
SPR_INLINE float key_value(int32_t key) { return bits_float(key ^ ((key >> 31) & INT32_MAX)); }

typedef struct {
    int32_t *fields; /* keys, then references, then instances and alphas if the mode has them */
    int stride;
    int count;
} list;

typedef struct {
    vint key, ref, instance;
    vfloat alpha;
} entries;

SPR_SHARED_INLINE int list_field_count(int mode) {
    return 2 + !!(mode & MODE_INSTANCED) + !!(mode & MODE_ALPHAS);
}

/* A list may pass its capacity by one group's worth before its owner notices. */
SPR_SHARED_INLINE int list_stride(int capacity) { return (capacity + 2 * LANES - 1) & -LANES; }

SPR_SHARED_INLINE size_t list_words(int capacity, int mode) {
    return (size_t)list_stride(capacity) * (size_t)list_field_count(mode);
}

SPR_INLINE int32_t *carve_words(int32_t **memory, size_t words) {
    int32_t *start = *memory;
    *memory += words;
    return start;
}

SPR_INLINE list list_carve(int32_t **memory, int capacity, int mode) {
    const list empty = {carve_words(memory, list_words(capacity, mode)), list_stride(capacity), 0};
    return empty;
}

SPR_INLINE int32_t *list_keys(const list *l) { return l->fields; }
SPR_INLINE int32_t *list_refs(const list *l) { return l->fields + l->stride; }
SPR_INLINE int32_t *list_instances(const list *l) { return l->fields + 2 * l->stride; }

SPR_INLINE int32_t *list_alphas(const list *l, int mode) {
    return l->fields + (list_field_count(mode) - 1) * l->stride;
}

SPR_INLINE int list_instance(const list *l, int at, int mode) {
    return mode & MODE_INSTANCED ? list_instances(l)[at] : 0;
}

/* Lanes past the end get KEY_NONE. */
SPR_INLINE vint list_load_keys(const list *l, int first) {
    return vi_select(m_within(first, l->count), vi_load(list_keys(l) + first), vi_set(KEY_NONE));
}

SPR_INLINE entries list_load(const list *l, int first, int mode) {
    const entries e = {
        list_load_keys(l, first),
        vi_load(list_refs(l) + first),
        mode & MODE_INSTANCED ? vi_load(list_instances(l) + first) : vi_set(0),
        v_from_bits(mode & MODE_ALPHAS ? vi_load(list_alphas(l, mode) + first) : vi_set(0)),
    };
    return e;
}

SPR_INLINE void list_push(list *l, vmask mask, entries e, int mode) {
    const compaction chosen = compaction_of(mask);
    compact_store(list_keys(l) + l->count, chosen, e.key);
    compact_store(list_refs(l) + l->count, chosen, e.ref);
    if (mode & MODE_INSTANCED) compact_store(list_instances(l) + l->count, chosen, e.instance);
    if (mode & MODE_ALPHAS) compact_store(list_alphas(l, mode) + l->count, chosen, v_bits(e.alpha));
    l->count += chosen.count;
}

/* To filter a list in place, read from what this returns and push back what stays. */
SPR_INLINE list list_drain(list *l) {
    const list before = *l;
    l->count = 0;
    return before;
}

SPR_INLINE int list_count_below(const list *l, int32_t bound) {
    int count = 0;
    for (int first = 0; first < l->count; first += LANES)
        count += group_count(vi_less(list_load_keys(l, first), vi_set(bound)));
    return count;
}

/* Moves the entries with keys below `bound` to the end of `to`. */
SPR_INLINE void list_move_below(list *from, int32_t bound, list *to, int mode) {
    const list all = list_drain(from);
    for (int first = 0; first < all.count; first += LANES) {
        const entries e = list_load(&all, first, mode);
        const vmask moves = vi_less(e.key, vi_set(bound));
        group_sync();
        list_push(to, moves, e, mode);
        list_push(from, m_not(moves) & m_within(first, all.count), e, mode);
    }
    group_sync();
}

/* A bound, at most `ceiling`, that has from `least` to `most` keys below it: more only if equal
 * keys leave no choice, and fewer only at the ceiling. Keys are not negative, and those below
 * `floor` are always taken. */
SPR_INLINE int32_t list_cut(const list *l, int32_t floor, int32_t ceiling, int least, int most) {
    vint lowest = vi_set(KEY_NONE), highest = vi_set(0);
    int below = 0, above = 0;
    for (int first = 0; first < l->count; first += LANES) {
        const vint key = list_load_keys(l, first);
        const vmask taken = vi_less(key, vi_set(floor)), allowed = vi_less(key, vi_set(ceiling));
        below += group_count(taken);
        above += group_count(allowed);
        lowest = vi_select(taken, lowest, vi_min(lowest, key));
        highest = vi_select(allowed, vi_max(highest, key), highest);
    }
    if (above <= most) return ceiling;
    if (below >= least) return floor;

    /* Interpolation is quick on even keys, and a bisection every third step bounds the rest. */
    int32_t low = group_min(lowest), high = 1 - group_min(-highest);
    for (int step = 1; high - low > 1; step++) {
        const float wanted = 0.5f * (float)(least + most) - (float)below;
        const float share = step % 3 ? wanted / (float)(above - below) : 0.5f;
        const int32_t offset = (int32_t)(share * (float)(high - low));
        const int32_t probe = low + max_int(1, min_int(offset, high - low - 1));
        const int count = list_count_below(l, probe);
        if (count < least) {
            low = probe, below = count;
        } else if (count > most) {
            high = probe, above = count;
        } else {
            return probe;
        }
    }
    return high;
}

#endif
