#include "accel/splat_block.h"

#include "accel/collapse.h"
#include "accel/placement.h"
#include "accel/splat_items.h"

enum { LEAVES_PER_TASK = 256 };

/* Rounded to nearest. What is too large saturates, and what is too small to be normal is zero. */
static inline uint16_t half_of(float value) {
    const int32_t bits = float_bits(value);
    const int32_t size = min_int(bits & INT32_MAX, float_bits(65504));
    const int32_t half = size < float_bits(0x1p-14f) ? 0 : (size - (112 << 23) + (1 << 12)) >> 13;
    return (uint16_t)(half | ((bits >> 16) & 0x8000));
}

typedef struct {
    const spr_splats_def *def;
    const binary_tree *tree;
    const collapse_plan *plan;
    splat_set set;
    bounds extent;
} pack_job;

static void pack_colour(const pack_job *job, int slot) {
    const size_t index = (size_t)job->tree->order[slot];
    const int rest = 3 * ((job->def->sh_degree + 1) * (job->def->sh_degree + 1) - 1);
    uint16_t *halves = (uint16_t *)set_colour(&job->set, slot);
    const float *dc = array_at(job->def->sh_dc, index);
    for (int i = 0; i < 3; i++) halves[i] = half_of(dc[i]);
    if (rest > 0) {
        const float *coefficients = array_at(job->def->sh_rest, index);
        for (int i = 0; i < rest; i++) halves[3 + i] = half_of(coefficients[i]);
    }
    for (int i = 3 + rest; i < 2 * job->set.traits.colour_words; i++) halves[i] = 0;
}

static void store_block(float (*components)[BLOCK_WIDTH], int place, v3 v) {
    v_store(components[0] + place, v.x);
    v_store(components[1] + place, v.y);
    v_store(components[2] + place, v.z);
}

static void prefetch_splat(const spr_splats_def *def, size_t index) {
    const spr_array arrays[] = {def->centres, def->scales, def->rotations, def->opacities,
                                def->sh_dc};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        prefetch_bytes(array_at(arrays[i], index), 1);
    if (def->sh_degree > 0) prefetch_bytes(array_at(def->sh_rest, index), 192);
}

/* The places left over in the last leaf repeat a splat, with no opacity. */
static void pack_leaf(const pack_job *job, int index) {
    splat_leaf *leaf = (splat_leaf *)&job->set.leaves[index];
    const int count = job->tree->item_count;
    for (int place = 0; place < BLOCK_WIDTH; place += LANES) {
        const int first = index * BLOCK_WIDTH + place;
        int32_t indices[LANES];
        FOR_EACH_LANE (lane) {
            indices[lane] = job->tree->order[min_int(first + lane, count - 1)];
            prefetch_splat(
                job->def, (size_t)job->tree->order[min_int(first + lane + BLOCK_WIDTH, count - 1)]);
            if (first + lane < count) pack_colour(job, first + lane);
        }
        const splats s = placements_read(job->def, indices).splats;
        store_block(leaf->centre, place, s.centre);
        store_block(leaf->turn, place, s.turn);
        store_block(leaf->variance, place, s.variance);
        v_store(leaf->log2_opacity + place,
                v_select(m_within(first, count), s.log2_opacity, v_set(-100)));
        vi_store((int32_t *)job->set.primitives + first, vi_load(indices));
    }
}

/* The first task writes the nodes, while the others write the leaves. */
static void pack_part(void *user, size_t task, int seat) {
    (void)seat;
    pack_job *job = user;
    if (task == 0) {
        job->extent = collapse_write(job->plan, (wide_node *)job->set.nodes);
        return;
    }
    const unsigned float_mode = float_mode_enter();
    const int end = min_int((int)task * LEAVES_PER_TASK, job->tree->leaf_count);
    for (int leaf = ((int)task - 1) * LEAVES_PER_TASK; leaf < end; leaf++) pack_leaf(job, leaf);
    float_mode_leave(float_mode);
}

static size_t units_for(size_t bytes) { return (bytes + BLOCK_UNIT - 1) / BLOCK_UNIT; }

static spr_status allocate_block(const spr_host *host, const spr_splats_def *def, int splat_count,
                                 int node_count, splat_block *built, spr_error *error) {
    const size_t leaf_count = ((size_t)splat_count + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
    const splat_traits traits = {def->sh_degree, colour_words_for(def->sh_degree),
                                 def->kernel == SPR_KERNEL_QUARTIC, def->antialiased};
    const size_t colour_units =
        units_for((size_t)splat_count * (size_t)traits.colour_words * sizeof(int32_t));
    const size_t leaves = 1 + units_for((size_t)node_count * sizeof(wide_node));
    const size_t colours = leaves + units_for(leaf_count * sizeof(splat_leaf));
    const size_t primitives = colours + colour_units;
    const size_t units = primitives + units_for(leaf_count * BLOCK_WIDTH * sizeof(int32_t));

    built->block = spr_host_allocate(host, units, BLOCK_UNIT);
    if (!built->block) return spr_out_of_memory(error, "the splats' tree");
    *built->block = (geometry_header){.set.traits = traits,
                                      .leaves = (uint32_t)leaves,
                                      .colours = (uint32_t)colours,
                                      .primitives = (uint32_t)primitives,
                                      .splat_count = (uint32_t)splat_count};
    geometry_place(built->block, built->block);
    built->info.bytes = (spr_bytes){.accel = (units - colour_units - 1) * BLOCK_UNIT,
                                    .binding = BLOCK_UNIT,
                                    .total = units * BLOCK_UNIT};
    return SPR_OK;
}

static spr_status pack(spr_host *host, const spr_splats_def *def, const binary_tree *tree,
                       splat_block *built, spr_error *error) {
    collapse_plan plan;
    spr_status status = collapse_plan_make(host, tree, &plan, error);
    if (status == SPR_OK)
        status = allocate_block(host, def, tree->item_count, plan.node_count, built, error);
    if (status == SPR_OK) {
        pack_job job = {.def = def, .tree = tree, .plan = &plan, .set = built->block->set};
        const int tasks = 1 + (tree->leaf_count + LEAVES_PER_TASK - 1) / LEAVES_PER_TASK;
        spr_pool_for(&host->pool, (size_t)tasks, pack_part, &job);
        built->info.extent = bounds_box(job.extent);
        built->stack_depth = plan.stack_depth;
    }
    collapse_plan_free(host, &plan);
    return status;
}

spr_status splat_block_build(spr_host *host, const spr_splats_def *def, splat_block *built,
                             spr_error *error) {
    build_item *items = spr_host_allocate(host, 2 * def->count, sizeof *items);
    if (!items) return spr_out_of_memory(error, "building a tree");
    const splat_survey survey = splat_items_make(host, def, items);
    *built = (splat_block){.info = {.splats = def->count,
                                    .invalid_splats = (size_t)survey.invalid,
                                    .sh_degree = def->sh_degree,
                                    .bounds = bounds_box(survey.centres),
                                    .extent = bounds_box(bounds_empty())},
                           .reach = survey.reach};

    binary_tree tree = {0};
    spr_status status = survey.count == 0
                            ? allocate_block(host, def, 0, 0, built, error)
                            : binary_tree_build(host, items, items + def->count, survey.count,
                                                BLOCK_WIDTH, def->progress, &tree, error);
    spr_host_free(host, items);
    if (status == SPR_OK && survey.count > 0) status = pack(host, def, &tree, built, error);
    binary_tree_free(host, &tree);
    return status;
}
