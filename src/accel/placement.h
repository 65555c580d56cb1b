/* One splat of a caller's arrays, in the form that a leaf holds. */
#ifndef SPR_ACCEL_PLACEMENT_H
#define SPR_ACCEL_PLACEMENT_H

#include "accel/binary_tree.h"
#include "kernel/gaussian.h"
#include "render/jobs.h"

/* Beyond this, squares leave the range of floats. A larger scale is clamped, and a splat farther
 * out is hidden. */
#define LARGEST_LENGTH 1e18f

/* Four splats, one in each lane. */
typedef struct {
    splats splats;
    vmask valid, visible;
} placements;

/* `indices` names a splat for each lane. The def's strides are filled in. */
placements placements_read(const spr_splats_def *def, const int32_t *indices);

/* The half extents of the boxes within which they count, and how many deviations that is. */
v3 placements_extent(const splats *s, spr_kernel kernel, vfloat *reach);

#endif
