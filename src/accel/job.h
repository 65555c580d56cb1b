/* The steps that make a structure, and the data that they share. A step is a loop whose turns may
 * run in any order: on a CPU's threads or on a GPU. steps/steps.h holds their bodies. */
#ifndef SPR_ACCEL_JOB_H
#define SPR_ACCEL_JOB_H

#include "accel/structure.h"
#include "accel/tree.h"

#include <splatray/detail/layout.h>

typedef enum {
    /* For each primitive. */
    STEP_CHECK_INDICES,
    STEP_SURVEY_SURFACES,
    STEP_SURVEY_SPLATS,
    STEP_SURVEY_BOXES,
    /* For each leaf. */
    STEP_PACK_SURFACES,
    /* For each node. */
    STEP_COLLAPSE,
    STEP_LINK,
    STEP_FIT,
    /* For each moved box. */
    STEP_MARK_PATHS,
    STEP_FIT_PATHS,
    STEP_COUNT
} build_step;

/* A part whose strides are filled in, and which needs nothing in host memory. */
typedef struct {
    spr_part given;
    spr_transform transform; /* if `given` has one */
    float radius_scale;
    int32_t first_primitive;
} source_part;

SPR_SHARED_INLINE int vertices_per_primitive(int kind) {
    return kind == SPR_TRIANGLES ? 3 : kind == SPR_SPHERES ? 1 : 2;
}

/* The part that holds a primitive. */
SPR_SHARED_INLINE int part_holding(const source_part *parts, int count, int32_t primitive) {
    int first = 0;
    for (; count > 1; count -= count / 2)
        first += parts[first + count / 2].first_primitive <= primitive ? count / 2 : 0;
    return first;
}

typedef enum { SOURCE_SURFACES, SOURCE_SPLATS, SOURCE_BOXES } source_kind;

/* What a structure is built from. It has been checked, but for the values of its indices. */
typedef struct {
    source_kind kind;
    int32_t count; /* of primitives */
    int32_t width; /* of nodes */
    spr_splats_def splats;
    const source_part *parts;
    int32_t part_count;
    spr_attributes attributes; /* `material_offsets` is 1 if any is not zero */
    const spr_box *boxes;
} build_source;

/* What a step finds. Every field joins in any order to the same bits. */
typedef struct {
    aabb centres;
    float smallest, largest; /* of the items' sizes */
    float reach;             /* the most standard deviations at which a splat counts */
    int32_t live, invalid;
    int32_t first_fault; /* the first primitive with an index out of range */
} build_tally;

SPR_SHARED_INLINE build_tally tally_empty(void) {
    const build_tally tally = {aabb_empty(), INFINITY, 0, 0, 0, 0, INT32_MAX};
    return tally;
}

SPR_SHARED_INLINE build_tally tally_join(build_tally a, build_tally b) {
    const build_tally tally = {aabb_join(a.centres, b.centres),
                               lesser(a.smallest, b.smallest),
                               greater(a.largest, b.largest),
                               greater(a.reach, b.reach),
                               a.live + b.live,
                               a.invalid + b.invalid,
                               min_int(a.first_fault, b.first_fault)};
    return tally;
}

typedef struct {
    aabb box;
    float area; /* of all the boxes below */
} fitted_node;

/* What fitting needs beside the nodes. */
typedef struct {
    aabb *leaf_boxes; /* in a tree of boxes, by their indices */
    fitted_node *fitted;
    int32_t *parents;
    int32_t *awaited; /* arrivals before a node can be fitted; zero between steps' uses */
    int32_t *owners;  /* in a tree of boxes, the node that holds each, or NO_ITEM */
} upkeep;

/* A wide node that its parent has placed. */
typedef struct {
    int32_t binary_node, first_leaf;
} wide_seed;

typedef struct {
    build_source source;
    tree_item *items;
    item_tree tree;
    int32_t root;

    char *block;
    block_plan plan;
    wide_seed *seeds;
    int32_t *leaf_starts; /* in the order; NULL in a refit, where leaves name their primitives */
    upkeep upkeep;

    const uint32_t *moved;
    const spr_box *moved_boxes;
} build_job;

SPR_SHARED_INLINE char *block_unit(const build_job *job, size_t unit) {
    return job->block + unit * SPR_BLOCK_UNIT;
}

#endif
