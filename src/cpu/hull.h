/* A box in one vector: the negated low corner and then the high one, so that one maximum joins
 * two boxes. Items are sorted by keys, which are twice their centres and then their sizes. */
#ifndef SPR_CPU_HULL_H
#define SPR_CPU_HULL_H

#include "accel/tree.h"
#include "kernel/lanes/octet.h"

typedef octet hull;

SPR_INLINE hull hull_empty(void) { return octet_of(four_set(-INFINITY), four_set(-INFINITY)); }
SPR_INLINE hull hull_of(const tree_item *item) { return octet_load_negating_first(item); }
SPR_INLINE hull hull_join(hull a, hull b) { return octet_max(a, b); }

SPR_INLINE float hull_area(hull h) {
    const four_floats size = octet_first(h) + octet_second(h);
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

typedef struct {
    four_floats low, high;
} key_range;

SPR_INLINE four_floats item_key(const tree_item *item) {
    const four_ints without_id = (four_ints)four_load(&item->low) & (four_ints){-1, -1, -1, 0};
    return (four_floats)without_id + four_load(&item->high);
}

SPR_INLINE float item_key_on(const tree_item *item, int axis) {
    const aliased_float *numbers = (const aliased_float *)item;
    return (axis < 3 ? numbers[axis] : 0) + numbers[4 + axis];
}

SPR_INLINE key_range keys_of(const tree_item *items, int count, hull *all) {
    *all = hull_of(items);
    key_range keys = {item_key(items), item_key(items)};
    for (int i = 1; i < count; i++) {
        const four_floats key = item_key(&items[i]);
        keys = (key_range){four_min(keys.low, key), four_max(keys.high, key)};
        *all = hull_join(*all, hull_of(&items[i]));
    }
    return keys;
}

/* Narrows the range to the keys that the items in a hull can have. */
SPR_INLINE key_range keys_within(key_range keys, hull h) {
    four_floats low = -2 * octet_first(h), high = 2 * octet_second(h);
    low[3] = -INFINITY, high[3] = octet_second(h)[3];
    return (key_range){four_max(keys.low, low), four_min(keys.high, high)};
}

#endif
