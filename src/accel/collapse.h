/* Turns a binary tree into wide nodes. */
#ifndef SPR_ACCEL_COLLAPSE_H
#define SPR_ACCEL_COLLAPSE_H

#include "accel/binary_tree.h"

typedef struct {
    const binary_tree *tree;
    /* [node][n - 1]: how many of the n places given to a node go to its first child. For one
     * place, where the node becomes a wide one, it is how many children that has. */
    uint8_t (*first_share)[BLOCK_WIDTH];
    int node_count;
    int stack_depth; /* entries that a depth-first walk can need */
} collapse_plan;

/* Chooses the wide nodes of least total area. Free the plan even if this fails. */
spr_status collapse_plan_make(const spr_host *host, const binary_tree *tree, collapse_plan *plan,
                              spr_error *error);
void collapse_plan_free(const spr_host *host, collapse_plan *plan);

/* Writes the nodes and returns the root's bounds. Where leaves hold one item, they name it. */
bounds collapse_write(const collapse_plan *plan, wide_node *nodes);

#endif
