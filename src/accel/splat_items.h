/* The boxes that a builder sees of a set of splats. */
#ifndef SPR_ACCEL_SPLAT_ITEMS_H
#define SPR_ACCEL_SPLAT_ITEMS_H

#include "accel/binary_tree.h"

typedef struct {
    int count; /* of the items: splats that no ray can see have none */
    int invalid;
    float reach;
    bounds centres; /* of the valid splats */
} splat_survey;

/* `items` has room for all the splats, and gets them in the order of their indices. */
splat_survey splat_items_make(spr_host *host, const spr_splats_def *def, build_item *items);

#endif
