/* Builds the block of kernel/layout.h for a set of splats. */
#ifndef SPR_ACCEL_SPLAT_BLOCK_H
#define SPR_ACCEL_SPLAT_BLOCK_H

#include "base/host.h"
#include "kernel/layout.h"

typedef struct {
    geometry_header *block; /* in host memory, not yet placed; the caller frees it */
    spr_geometry_info info;
    float reach;     /* the most standard deviations at which a splat counts */
    int stack_depth; /* entries that a depth-first walk can need */
} splat_block;

/* The def is valid, with its strides filled in. */
spr_status splat_block_build(spr_host *host, const spr_splats_def *def, splat_block *built,
                             spr_error *error);

#endif
