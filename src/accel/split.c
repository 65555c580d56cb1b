#include "accel/split.h"

bin_grid bin_grid_over(bounds keys, int item_count) {
    const int count = item_count > 512 ? MAX_BINS : item_count > 64 ? 16 : 8;
    const vfloat extent = keys.high - keys.low;
    const vmask usable = v_greater(extent, v_set(1e-30f));
    return (bin_grid){keys.low, v_select(usable, (float)count / extent, v_set(0)), count};
}

static inline vint bins_of(const bin_grid *grid, vfloat key) {
    const vfloat position = (key - grid->low) * grid->scale;
    return v_truncate(v_min(v_max(position, v_set(0)), v_set((float)grid->count - 1)));
}

void bins_fill(bins *b, const bin_grid *shared_grid, const build_item *items, int count) {
    const bin_grid grid = *shared_grid;
    for (int axis = 0; axis < SPLIT_AXES; axis++) {
        for (int bin = 0; bin < grid.count; bin++) b->bounds[axis][bin] = bounds_empty();
        memset(b->counts[axis], 0, sizeof b->counts[axis]);
    }
    for (int i = 0; i < count; i++) {
        const bounds box = build_item_bounds(&items[i]);
        const vint bin = bins_of(&grid, items[i].key);
        SPR_UNROLL
        for (int axis = 0; axis < SPLIT_AXES; axis++) {
            const uint32_t at = (uint32_t)bin[axis];
            b->bounds[axis][at] = bounds_join(box, b->bounds[axis][at]);
            b->counts[axis][at]++;
        }
    }
}

void bins_merge(bins *into, const bins *other, const bin_grid *grid) {
    for (int axis = 0; axis < SPLIT_AXES; axis++) {
        for (int bin = 0; bin < grid->count; bin++) {
            into->bounds[axis][bin] =
                bounds_join(into->bounds[axis][bin], other->bounds[axis][bin]);
            into->counts[axis][bin] += other->counts[axis][bin];
        }
    }
}

typedef struct {
    float cost;
    int axis, bin, left_leaves;
    bounds sides[2];
} proposal;

/* Cost is area times leaves on each side, with the divided bin counted on both. */
static void propose_on_axis(proposal *best, const bins *b, int axis, int bin_count, int count,
                            int leaf_size, bool halve) {
    const int leaves = (count + leaf_size - 1) / leaf_size,
              shift = __builtin_ctz((unsigned)leaf_size);
    bounds from[MAX_BINS + 1];
    from[bin_count] = bounds_empty();
    for (int bin = bin_count - 1; bin >= 0; bin--)
        from[bin] = bounds_join(from[bin + 1], b->bounds[axis][bin]);

    bounds up_to = bounds_empty();
    for (int bin = 0, before = 0; bin < bin_count; before += b->counts[axis][bin++]) {
        up_to = bounds_join(up_to, b->bounds[axis][bin]);
        const int through = before + b->counts[axis][bin];
        const int fewest = (before >> shift) + 1, most = min_int(through >> shift, leaves - 1);
        if (fewest > most) continue;

        const int evenest = max_int(fewest, min_int(leaves / 2, most));
        const int options[3] = {evenest, fewest, most};
        for (int option = 0; option < (fewest == most || halve ? 1 : 3); option++) {
            const int left = options[option], right = leaves - left;
            /* A split that ends with its bin does not divide it. */
            const bounds right_side = from[bin + (left << shift == through)];
            const float imbalance = fabsf((float)(left - right)) / (float)leaves;
            const float areas =
                bounds_area(up_to) * (float)left + bounds_area(right_side) * (float)right;
            const float cost = halve ? imbalance : areas * (1 + 0.01f * imbalance);
            if (cost < best->cost) *best = (proposal){cost, axis, bin, left, {up_to, right_side}};
        }
    }
}

split split_choose(const bins *b, const bin_grid *grid, bounds keys, int count, int leaf_size,
                   bool halve) {
    proposal best = {.cost = INFINITY};
    for (int axis = 0; axis < SPLIT_AXES; axis++)
        propose_on_axis(&best, b, axis, grid->count, count, leaf_size, halve);
    /* Areas that overflow or vanish tell nothing. */
    if (!halve && !(best.cost > 0 && best.cost < INFINITY))
        return split_choose(b, grid, keys, count, leaf_size, true);

    split s = {.axis = best.axis,
               .bin = best.bin,
               .left_count = best.left_leaves * leaf_size,
               .area = bounds_area(bounds_join(best.sides[0], best.sides[1]))};
    for (int side = 0; side < 2; side++)
        s.keys[side] = (bounds){v_max(keys.low, best.sides[side].low),
                                v_min(keys.high, best.sides[side].high)};
    if (grid->scale[s.axis] > 0) {
        const float width = 1 / grid->scale[s.axis],
                    start = grid->low[s.axis] + (float)s.bin * width;
        s.keys[0].high[s.axis] = fminf(s.keys[0].high[s.axis], start + width);
        s.keys[1].low[s.axis] = fmaxf(s.keys[1].low[s.axis], start);
    }
    return s;
}

split_shares split_shares_of(const bins *b, const bin_grid *grid, const split *s) {
    split_shares shares = {.inside = b->counts[s->axis][s->bin]};
    for (int bin = 0; bin < s->bin; bin++) shares.before += b->counts[s->axis][bin];
    for (int bin = s->bin + 1; bin < grid->count; bin++) shares.after += b->counts[s->axis][bin];
    return shares;
}

static inline float key_on(const build_item *item, int axis) { return LANE_OF(item->key, axis); }

void split_scatter(const split *s, const bin_grid *grid, const build_item *items, int count,
                   build_item *to, split_shares places) {
    const int axis = s->axis;
    const float low = grid->low[axis], scale = grid->scale[axis];
    const float start = s->bin > 0 ? (float)s->bin : -INFINITY;
    const float end = s->bin + 1 < grid->count ? (float)s->bin + 1 : INFINITY;
    for (int i = 0; i < count; i++) {
        const float position = (key_on(&items[i], axis) - low) * scale;
        /* Arithmetic, since no branch here could be predicted. */
        const int before = position < start, after = position >= end;
        const int place = places.inside + (-before & (places.before - places.inside)) +
                          (-after & (places.after - places.inside));
        to[place] = items[i];
        places.before += before;
        places.inside += 1 - before - after;
        places.after += after;
    }
}

/* A sampled key near the wanted rank, which leaves little for the next pass. */
static float pivot_near(const build_item *items, int count, int wanted, int axis) {
    enum { SAMPLES = 15 };
    if (count < 8 * SAMPLES) return key_on(&items[count / 2], axis);
    float sorted[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const float key = key_on(&items[(int64_t)count * (2 * i + 1) / (2 * SAMPLES)], axis);
        int place = i;
        for (; place > 0 && sorted[place - 1] > key; place--) sorted[place] = sorted[place - 1];
        sorted[place] = key;
    }
    return sorted[(int64_t)wanted * SAMPLES / count];
}

/* Moves the items below the pivot, or up to it, to the front, and returns how many. */
static inline int partition(build_item *items, int count, int axis, float pivot, bool inclusive) {
    int front = 0;
    for (int i = 0; i < count; i++) {
        const build_item item = items[i];
        const float key = key_on(&items[i], axis);
        items[i] = items[front];
        items[front] = item;
        front += inclusive ? key <= pivot : key < pivot;
    }
    return front;
}

void split_select(build_item *items, int count, int wanted, int axis) {
    while (wanted > 0 && wanted < count) {
        const float pivot = pivot_near(items, count, wanted, axis);
        int settled = partition(items, count, axis, pivot, false);
        if (settled >= wanted) {
            count = settled;
            continue;
        }
        if (settled == 0) settled = partition(items, count, axis, pivot, true);
        items += settled, count -= settled, wanted -= settled;
    }
}
