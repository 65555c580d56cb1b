/* What a builder takes and gives. It sees only boxes, and emits a binary tree and an order. */
#ifndef SPR_ACCEL_BINARY_TREE_H
#define SPR_ACCEL_BINARY_TREE_H

#include "base/host.h"
#include "kernel/lanes.h"
#include "kernel/layout.h"

static_assert(LANES == 4, "builders keep x, y, z and size in the lanes of one vector");

/* The fourth lane of `key` is the logarithm of the box's size, and that of `half` is its id. */
typedef struct {
    vfloat key, half;
} build_item;

typedef struct {
    vfloat low, high;
} bounds;

static inline build_item build_item_of(vec3 centre, vec3 half, int32_t id) {
    /* So that the corners still hold the box after rounding. */
    half = vec3_madd(vec3_add(vec3_abs(centre), half), 0x1p-22f, half);
    const float size = (float)float_bits(vec3_largest(half)) * 0x1p-23f;
    return (build_item){{centre.x, centre.y, centre.z, size},
                        {half.x, half.y, half.z, bits_float(id)}};
}

static inline int32_t build_item_id(const build_item *item) { return v_bits(item->half)[3]; }

static inline bounds build_item_bounds(const build_item *item) {
    const vfloat half = v_from_bits(v_bits(item->half) & (vint){-1, -1, -1, 0});
    return (bounds){item->key - half, item->key + half};
}

static inline bounds bounds_empty(void) { return (bounds){v_set(INFINITY), v_set(-INFINITY)}; }

static inline bounds bounds_join(bounds a, bounds b) {
    return (bounds){v_min(a.low, b.low), v_max(a.high, b.high)};
}

static inline float bounds_area(bounds b) {
    const vfloat size = b.high - b.low;
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

static inline spr_box bounds_box(bounds b) {
    return (spr_box){{b.low[0], b.low[1], b.low[2]}, {b.high[0], b.high[1], b.high[2]}};
}

/* Children are as in a wide node. */
typedef struct {
    int32_t child[2];
    float area;
} binary_node;

/* Every leaf but the last holds `leaf_size` items, so the counts are known beforehand. The node
 * that divides leaf i - 1 from leaf i has index i, and builders need no allocator of nodes. */
typedef struct {
    int item_count, leaf_size, leaf_count;
    int32_t root;
    int32_t *order; /* the items' ids, leaf by leaf */
    bounds *leaf_bounds;
    binary_node *nodes;
} binary_tree;

/* Splits by the surface area heuristic, on all threads, with the same result on any number. It
 * overwrites `items`, and `spare`, which is as long. `count` is at least 1. */
spr_status binary_tree_build(spr_host *host, build_item *items, build_item *spare, int count,
                             int leaf_size, spr_progress progress, binary_tree *tree,
                             spr_error *error);

void binary_tree_free(const spr_host *host, binary_tree *tree);

#endif
