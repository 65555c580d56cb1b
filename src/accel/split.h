/* Dividing one range of items in two by the binned surface area heuristic.
 *
 * Size is a fourth axis: splats span four orders of magnitude, and a few huge ones would ruin a
 * tree split by position alone. Splits fall only on whole leaves, since a vector tests a full leaf
 * as fast as an empty one. */
#ifndef SPR_ACCEL_SPLIT_H
#define SPR_ACCEL_SPLIT_H

#include "accel/binary_tree.h"

enum { SPLIT_AXES = 4, MAX_BINS = 32 };

typedef struct {
    vfloat low, scale;
    int count;
} bin_grid;

typedef struct {
    bounds bounds[SPLIT_AXES][MAX_BINS];
    int counts[SPLIT_AXES][MAX_BINS];
} bins;

typedef struct {
    int axis, bin; /* the split falls inside this bin */
    int left_count;
    float area;     /* of the whole range */
    bounds keys[2]; /* hold the keys of each side */
} split;

/* How many items go before, into and after the split's bin; or the places where they go. */
typedef struct {
    int before, inside, after;
} split_shares;

bin_grid bin_grid_over(bounds keys, int item_count);
void bins_fill(bins *b, const bin_grid *grid, const build_item *items, int count);
void bins_merge(bins *into, const bins *other, const bin_grid *grid);

/* With `halve`, balance comes before cost. */
split split_choose(const bins *b, const bin_grid *grid, bounds keys, int count, int leaf_size,
                   bool halve);
split_shares split_shares_of(const bins *b, const bin_grid *grid, const split *s);

/* Copies items to their places in `to`, keeping their order within each share. */
void split_scatter(const split *s, const bin_grid *grid, const build_item *items, int count,
                   build_item *to, split_shares places);

/* Moves the `wanted` lowest items on an axis to the front. */
void split_select(build_item *items, int count, int wanted, int axis);

#endif
