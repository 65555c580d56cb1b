#include "device/structure.h"

#include "base/arena.h"

static size_t units_for(size_t count, size_t size) {
    return (count * size + SPR_BLOCK_UNIT - 1) / SPR_BLOCK_UNIT;
}

static size_t offset_size(const build_source *source) {
    return source->attributes.flags & SPR_WIDE_OFFSETS ? 4 : 2;
}

static upkeep take_upkeep(spr_arena *arena, size_t leaves, size_t nodes, bool owners) {
    upkeep u;
    u.leaf_boxes = spr_arena_take(arena, leaves, sizeof *u.leaf_boxes);
    u.fitted = spr_arena_take(arena, nodes, sizeof *u.fitted);
    u.parents = spr_arena_take(arena, nodes, sizeof *u.parents);
    u.awaited = spr_arena_take(arena, nodes, sizeof *u.awaited);
    u.owners = owners ? spr_arena_take(arena, leaves, sizeof *u.owners) : NULL;
    return u;
}

upkeep structure_upkeep_of_boxes(void *block, const block_plan *plan, int32_t box_count) {
    spr_arena arena = {block, (size_t)plan->extras * SPR_BLOCK_UNIT};
    return take_upkeep(&arena, (size_t)box_count, (size_t)plan->node_count, true);
}

static block_plan plan_block(const build_source *source, int32_t items, int32_t leaves,
                             int32_t nodes) {
    const bool narrow = source->width == SPR_NODE_WIDTH;
    block_plan plan = {items, leaves, nodes, .nodes = narrow};
    size_t units =
        plan.nodes + units_for((size_t)nodes, narrow ? sizeof(spr_node) : sizeof(wide_node));
    plan.leaves = (uint32_t)units;
    if (source->kind == SOURCE_SURFACES)
        plan.leaf_units =
            (uint32_t)units_for(1, spr_leaf_data_offset(source->attributes, SPR_LEAF_WIDTH));
    units += (size_t)leaves * plan.leaf_units;
    plan.extras = (uint32_t)units;
    if (source->kind == SOURCE_BOXES) {
        spr_arena arena = {0};
        take_upkeep(&arena, (size_t)source->count, (size_t)nodes, true);
        units += units_for(arena.used, 1);
    } else if (source->attributes.material_offsets) {
        units += units_for((size_t)source->part_count, offset_size(source));
    }
    plan.units = units;
    return plan;
}

static void *take_for_planning(const workshop *shop, build_job *job, spr_arena *arena) {
    const size_t count = (size_t)job->source.count;
    job->items = spr_arena_take(arena, count, sizeof *job->items);
    return spr_arena_take(arena, shop->builder->top_down_bytes(count), 1);
}

static void take_tree(build_job *job, spr_arena *arena) {
    const size_t count = (size_t)job->source.count;
    job->tree.order = spr_arena_take(arena, count, sizeof *job->tree.order);
    job->tree.nodes = spr_arena_take(arena, count, sizeof *job->tree.nodes);
}

static void take_for_writing(build_job *job, spr_arena *arena, size_t leaves, size_t nodes) {
    job->seeds = spr_arena_take(arena, nodes, sizeof *job->seeds);
    job->leaf_starts = spr_arena_take(arena, leaves, sizeof *job->leaf_starts);
    job->upkeep = take_upkeep(arena, leaves, nodes, false);
}

size_t structure_scratch_bytes(const workshop *shop, const build_source *source) {
    build_job job = {.source = *source};
    spr_arena planning = {0};
    take_tree(&job, &planning);
    spr_arena writing = planning;
    take_for_planning(shop, &job, &planning);
    take_for_writing(&job, &writing, (size_t)source->count, (size_t)source->count + 1);
    return planning.used > writing.used ? planning.used : writing.used;
}

void structure_plan(workshop *shop, const build_source *source, void *scratch,
                    spr_progress progress, structure_draft *draft) {
    *draft = (structure_draft){.job.source = *source};
    build_job *job = &draft->job;
    spr_arena arena = {.base = scratch};
    take_tree(job, &arena);
    draft->scratch = arena.base + arena.used;
    void *own = take_for_planning(shop, job, &arena);
    const bool boxes = source->kind == SOURCE_BOXES;
    job->tree.shape = (tree_shape){source->width, boxes ? 1 : SPR_LEAF_WIDTH, false, false};
    subtree whole = {.leaves = 0};
    build_tally tally;
    for (;; job->tree.shape.balanced = true) {
        tally = workshop_tally(shop, boxes ? STEP_SURVEY_BOXES : STEP_SURVEY_SURFACES, job,
                               source->count);
        if (tally.first_fault != INT32_MAX) {
            const int part = part_holding(source->parts, source->part_count, tally.first_fault);
            shop->status = spr_fail(
                shop->error, SPR_BAD_ARGUMENT,
                "parts[%d].indices: primitive %d names a vertex beyond the %zu that there are",
                part, tally.first_fault - source->parts[part].first_primitive,
                source->parts[part].given.vertices.count);
        }
        if (shop->status != SPR_OK || tally.live == 0) break;
        for (int32_t i = 0, kept = 0; tally.live < source->count && i < source->count; i++)
            if (job->items[i].id != NO_ITEM) job->items[kept++] = job->items[i];
        shop->status = shop->builder->top_down(
            shop, &(top_down_job){&job->tree, job->items, tally.live, &tally, own, progress},
            &whole);
        if (job->tree.shape.balanced || whole.stack_depth[0] <= SPR_TREE_STACK) break;
    }
    job->root = whole.root;
    job->plan = plan_block(source, tally.live, whole.leaves, max_int(whole.wide_nodes[0], 1));
    draft->built = (structure){.plan = job->plan, .stack_depth = max_int(whole.stack_depth[0], 1)};
    if (shop->status == SPR_OK && job->plan.units > INT32_MAX)
        shop->status = spr_fail(shop->error, SPR_OVER_LIMIT, "a structure cannot pass 128 GiB");
}

void structure_measure(workshop *shop, const upkeep *u, structure *s) {
    fitted_node root = {aabb_empty(), 0};
    workshop_copy(shop, &root, u->fitted, sizeof root);
    s->extent = aabb_to_box(root.box);
    s->cost = root.area > 0 ? root.area / aabb_area(root.box) : 0;
}

void structure_write(workshop *shop, structure_draft *draft, void *block) {
    if (shop->status != SPR_OK) return;
    build_job *job = &draft->job;
    const build_source *source = &job->source;
    const block_plan *plan = &job->plan;
    job->block = block;
    take_for_writing(job, &(spr_arena){.base = draft->scratch}, (size_t)plan->leaf_count,
                     (size_t)plan->node_count);
    spr_block_header header;
    memset(&header, 0, sizeof header);
    header.attributes = source->attributes;
    if (source->attributes.material_offsets) {
        header.attributes.material_offsets = plan->extras;
        for (int32_t i = 0; i < source->part_count; i++)
            memcpy(block_unit(job, plan->extras) + (size_t)i * offset_size(source),
                   &source->parts[i].given.material_offset, offset_size(source));
    }
    if (source->width == SPR_NODE_WIDTH) workshop_copy(shop, block, &header, sizeof header);
    if (source->kind == SOURCE_BOXES) {
        job->upkeep = structure_upkeep_of_boxes(block, plan, source->count);
        workshop_fill(shop, job->upkeep.owners, 0xff, (size_t)source->count * sizeof(int32_t));
    }
    if (plan->leaf_count == 0) {
        workshop_fill(shop, block_unit(job, plan->nodes), 0,
                      (size_t)(plan->leaves - plan->nodes) * SPR_BLOCK_UNIT);
    } else {
        workshop_run(shop, STEP_COLLAPSE, job, plan->node_count);
    }
    if (source->kind == SOURCE_SURFACES)
        workshop_run(shop, STEP_PACK_SURFACES, job, plan->leaf_count);
    workshop_run(shop, STEP_LINK, job, plan->node_count);
    workshop_run(shop, STEP_FIT, job, plan->node_count);
    structure_measure(shop, &job->upkeep, &draft->built);
    draft->built.cost_when_built = draft->built.cost;
}
