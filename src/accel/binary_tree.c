/* Ranges too large for one thread are split one at a time, by all threads. The rest become whole
 * subtrees, one to a thread. Both ways give the same splits. */
#include "accel/binary_tree.h"

#include "accel/split.h"

#include <stdlib.h>

enum {
    MAX_CHUNKS = 128,
    MIN_CHUNK = 4096,
    MAX_SUBTREES = 4096,
    SKEWED_DEPTH = 64, /* below this, ranges are halved, which bounds the depth */
};

typedef struct {
    int begin, count, depth;
    bounds keys;
    int32_t *link; /* where its root is written */
} range;

typedef struct {
    spr_host *host;
    binary_tree *tree;
    build_item *buffers[2]; /* a range at depth d is in buffers[d % 2] */
    bins chunk_bins[MAX_CHUNKS];
    range subtrees[MAX_SUBTREES];
    int subtree_count;
} builder;

static build_item *items_at(const builder *b, const range *r, int depth) {
    return b->buffers[depth % 2] + r->begin;
}

static void make_leaf(const builder *b, const range *r) {
    const build_item *items = items_at(b, r, r->depth);
    bounds box = bounds_empty();
    for (int i = 0; i < r->count; i++) {
        box = bounds_join(box, build_item_bounds(&items[i]));
        b->tree->order[r->begin + i] = build_item_id(&items[i]);
    }
    const int leaf = r->begin / b->tree->leaf_size;
    b->tree->leaf_bounds[leaf] = box;
    *r->link = leaf | LEAF_FLAG;
}

static split choose(const builder *b, const range *r, const bins *filled, const bin_grid *grid) {
    return split_choose(filled, grid, r->keys, r->count, b->tree->leaf_size,
                        r->depth > SKEWED_DEPTH);
}

static split_shares first_places(split_shares shares) {
    return (split_shares){0, shares.before, shares.before + shares.inside};
}

/* The items have been scattered. Settles those in the divided bin, and records the node. */
static void finish_split(const builder *b, const range *r, const split *s, split_shares shares,
                         range children[2]) {
    split_select(items_at(b, r, r->depth + 1) + shares.before, shares.inside,
                 s->left_count - shares.before, s->axis);
    const int index = (r->begin + s->left_count) / b->tree->leaf_size;
    binary_node *node = &b->tree->nodes[index];
    *r->link = index;
    node->area = s->area;
    children[0] = (range){r->begin, s->left_count, r->depth + 1, s->keys[0], &node->child[0]};
    children[1] = (range){r->begin + s->left_count, r->count - s->left_count, r->depth + 1,
                          s->keys[1], &node->child[1]};
}

/* Not inlined, so that the bins are not on the stack at every level of the recursion. */
static __attribute__((noinline)) void split_alone(const builder *b, const range *r,
                                                  range children[2]) {
    const build_item *items = items_at(b, r, r->depth);
    const bin_grid grid = bin_grid_over(r->keys, r->count);
    bins filled;
    bins_fill(&filled, &grid, items, r->count);
    const split s = choose(b, r, &filled, &grid);
    const split_shares shares = split_shares_of(&filled, &grid, &s);
    split_scatter(&s, &grid, items, r->count, items_at(b, r, r->depth + 1), first_places(shares));
    finish_split(b, r, &s, shares, children);
}

static void build_subtree(const builder *b, const range *r) {
    if (r->count <= b->tree->leaf_size) {
        make_leaf(b, r);
        return;
    }
    range children[2];
    split_alone(b, r, children);
    build_subtree(b, &children[0]);
    build_subtree(b, &children[1]);
}

typedef struct {
    builder *builder;
    const range *range;
    bin_grid grid;
    int chunk_size;
    split split;
    split_shares places[MAX_CHUNKS];
} shared_split;

static const build_item *chunk_items(const shared_split *job, size_t chunk, int *count) {
    const int start = (int)chunk * job->chunk_size;
    *count = min_int(job->chunk_size, job->range->count - start);
    return items_at(job->builder, job->range, job->range->depth) + start;
}

static void bin_chunk(void *user, size_t chunk, int seat) {
    (void)seat;
    const shared_split *job = user;
    int count;
    const build_item *items = chunk_items(job, chunk, &count);
    bins_fill(&job->builder->chunk_bins[chunk], &job->grid, items, count);
}

static void scatter_chunk(void *user, size_t chunk, int seat) {
    (void)seat;
    const shared_split *job = user;
    int count;
    const build_item *items = chunk_items(job, chunk, &count);
    build_item *to = items_at(job->builder, job->range, job->range->depth + 1);
    split_scatter(&job->split, &job->grid, items, count, to, job->places[chunk]);
}

static void split_together(builder *b, const range *r, range children[2]) {
    shared_split job = {.builder = b, .range = r, .grid = bin_grid_over(r->keys, r->count)};
    job.chunk_size = max_int(MIN_CHUNK, r->count / MAX_CHUNKS + 1);
    const int chunks = (r->count + job.chunk_size - 1) / job.chunk_size;
    spr_pool_for(&b->host->pool, (size_t)chunks, bin_chunk, &job);

    bins all = b->chunk_bins[0];
    for (int chunk = 1; chunk < chunks; chunk++) bins_merge(&all, &b->chunk_bins[chunk], &job.grid);
    job.split = choose(b, r, &all, &job.grid);
    const split_shares shares = split_shares_of(&all, &job.grid, &job.split);

    split_shares next = first_places(shares);
    for (int chunk = 0; chunk < chunks; chunk++) {
        const split_shares own = split_shares_of(&b->chunk_bins[chunk], &job.grid, &job.split);
        job.places[chunk] = next;
        next = (split_shares){next.before + own.before, next.inside + own.inside,
                              next.after + own.after};
    }
    spr_pool_for(&b->host->pool, (size_t)chunks, scatter_chunk, &job);
    finish_split(b, r, &job.split, shares, children);
}

static void divide_into_subtrees(builder *b) {
    const int share = b->tree->item_count / max_int(16, 4 * b->host->pool.threads);
    const int largest = max_int(share, 4 * MIN_CHUNK);
    for (int i = 0; i < b->subtree_count; i++) {
        while (b->subtrees[i].count > largest && b->subtree_count < MAX_SUBTREES) {
            range children[2];
            split_together(b, &b->subtrees[i], children);
            b->subtrees[i] = children[0];
            b->subtrees[b->subtree_count++] = children[1];
        }
    }
}

static int larger_first(const void *a, const void *b) {
    return ((const range *)b)->count - ((const range *)a)->count;
}

static void build_listed_subtree(void *user, size_t index, int seat) {
    (void)seat;
    const builder *b = user;
    build_subtree(b, &b->subtrees[index]);
}

static bounds key_bounds(const build_item *items, int count) {
    bounds keys = bounds_empty();
    for (int i = 0; i < count; i++) keys = bounds_join(keys, (bounds){items[i].key, items[i].key});
    return keys;
}

spr_status binary_tree_build(spr_host *host, build_item *items, build_item *spare, int count,
                             int leaf_size, spr_progress progress, binary_tree *tree,
                             spr_error *error) {
    const int leaves = (count + leaf_size - 1) / leaf_size;
    *tree = (binary_tree){.item_count = count, .leaf_size = leaf_size, .leaf_count = leaves};
    tree->order = spr_host_allocate(host, (size_t)count, sizeof *tree->order);
    tree->leaf_bounds = spr_host_allocate(host, (size_t)leaves, sizeof *tree->leaf_bounds);
    tree->nodes = spr_host_allocate(host, (size_t)leaves, sizeof *tree->nodes);
    builder *b = spr_host_allocate(host, 1, sizeof *b);

    spr_status status = SPR_OK;
    if (!tree->order || !tree->leaf_bounds || !tree->nodes || !b) {
        status = spr_out_of_memory(error, "building a tree");
    } else {
        b->host = host;
        b->tree = tree;
        b->buffers[0] = items, b->buffers[1] = spare;
        b->subtrees[0] = (range){0, count, 0, key_bounds(items, count), &tree->root};
        b->subtree_count = 1;
        divide_into_subtrees(b);
        qsort(b->subtrees, (size_t)b->subtree_count, sizeof *b->subtrees, larger_first);
        if (!spr_pool_for_reporting(&host->pool, (size_t)b->subtree_count, build_listed_subtree, b,
                                    progress))
            status = spr_fail(error, SPR_CANCELLED, "the build was cancelled");
    }
    spr_host_free(host, b);
    if (status != SPR_OK) binary_tree_free(host, tree);
    return status;
}

void binary_tree_free(const spr_host *host, binary_tree *tree) {
    spr_host_free(host, tree->order);
    spr_host_free(host, tree->leaf_bounds);
    spr_host_free(host, tree->nodes);
    *tree = (binary_tree){0};
}
