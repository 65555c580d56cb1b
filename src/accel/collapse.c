/* The dynamic program of Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs
 * Through Compressed Wide BVHs" (2017), with the leaves already fixed. */
#include "accel/collapse.h"

typedef struct {
    int places;              /* the most that the subtree can fill */
    float area[BLOCK_WIDTH]; /* [n - 1]: of its wide nodes, when it fills n places */
} subtree_costs;

static void plan_subtree(const collapse_plan *plan, int32_t node, subtree_costs *costs) {
    costs->places = 1;
    costs->area[0] = 0;
    if (node < 0) return;

    subtree_costs first, second;
    plan_subtree(plan, plan->tree->nodes[node].child[0], &first);
    plan_subtree(plan, plan->tree->nodes[node].child[1], &second);
    uint8_t *shares = plan->first_share[node];
    costs->places = min_int(first.places + second.places, BLOCK_WIDTH);
    for (int places = 2; places <= costs->places; places++) {
        int best = max_int(1, places - second.places);
        float least = INFINITY;
        for (int share = best; share <= min_int(first.places, places - 1); share++) {
            const float area = first.area[share - 1] + second.area[places - share - 1];
            best = area < least ? share : best;
            least = area < least ? area : least;
        }
        costs->area[places - 1] = least;
        shares[places - 1] = (uint8_t)best;
    }
    costs->area[0] = plan->tree->nodes[node].area + costs->area[costs->places - 1];
    shares[0] = (uint8_t)costs->places;
}

static int list_children(const collapse_plan *plan, int32_t node, int places, int32_t *children) {
    if (places == 1) {
        *children = node;
        return 1;
    }
    const int share = plan->first_share[node][places - 1];
    list_children(plan, plan->tree->nodes[node].child[0], share, children);
    list_children(plan, plan->tree->nodes[node].child[1], places - share, children + share);
    return places;
}

/* A tree of one leaf still has a root. */
static int wide_children(const collapse_plan *plan, int32_t node, int32_t *children) {
    return list_children(plan, node, node < 0 ? 1 : plan->first_share[node][0], children);
}

/* Counts the wide nodes from this one down, and returns their stack depth. */
static int measure(collapse_plan *plan, int32_t node) {
    int32_t children[BLOCK_WIDTH];
    const int count = wide_children(plan, node, children);
    plan->node_count++;
    int deepest = 1;
    for (int i = 0; i < count; i++)
        if (children[i] >= 0) deepest = max_int(deepest, measure(plan, children[i]));
    return count - 1 + deepest;
}

spr_status collapse_plan_make(const spr_host *host, const binary_tree *tree, collapse_plan *plan,
                              spr_error *error) {
    *plan = (collapse_plan){.tree = tree};
    plan->first_share =
        spr_host_allocate(host, (size_t)tree->leaf_count, sizeof *plan->first_share);
    if (!plan->first_share) return spr_out_of_memory(error, "building a tree");
    subtree_costs costs;
    plan_subtree(plan, tree->root, &costs);
    plan->stack_depth = measure(plan, tree->root);
    return SPR_OK;
}

void collapse_plan_free(const spr_host *host, collapse_plan *plan) {
    spr_host_free(host, plan->first_share);
    plan->first_share = NULL;
}

static void set_child(wide_node *node, int place, int32_t child, bounds box) {
    const vfloat centre = 0.5f * box.low + 0.5f * box.high;
    const vfloat rounding = v_max(v_abs(box.low), v_abs(box.high)) * 0x1p-22f;
    const vfloat half = 0.5f * box.high - 0.5f * box.low + rounding;
    for (int axis = 0; axis < 3; axis++) {
        node->centre[axis][place] = centre[axis];
        node->half[axis][place] = half[axis];
    }
    node->child[place] = child;
}

static bounds write_node(const collapse_plan *plan, int32_t node, wide_node *nodes, int *written) {
    const binary_tree *tree = plan->tree;
    wide_node *wide = &nodes[(*written)++];
    memset(wide, 0, sizeof *wide);
    int32_t children[BLOCK_WIDTH];
    const int count = wide_children(plan, node, children);
    bounds all = bounds_empty();
    for (int place = 0; place < count; place++) {
        int32_t child = children[place];
        bounds box;
        if (child < 0) {
            const int leaf = child & ~LEAF_FLAG;
            box = tree->leaf_bounds[leaf];
            if (tree->leaf_size == 1) child = tree->order[leaf] | LEAF_FLAG;
        } else {
            const int index = *written;
            box = write_node(plan, child, nodes, written);
            child = index;
        }
        set_child(wide, place, child, box);
        all = bounds_join(all, box);
    }
    return all;
}

bounds collapse_write(const collapse_plan *plan, wide_node *nodes) {
    int written = 0;
    return write_node(plan, plan->tree->root, nodes, &written);
}
