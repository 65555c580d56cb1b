/* Turns a scene's instances into what kernels read: one block that holds the instances, the record
 * of their tree, and that tree's nodes. */
#include "accel/collapse.h"
#include "scene/scene.h"
#include "scene/transform.h"

#include <stdlib.h>

typedef struct {
    const spr_scene *scene;
    scene_view view;
    spr_scene_info info;
    placed_set top; /* the tree of instances, as one more instance */
    size_t set_offset, nodes_offset, bytes;
} commitment;

static bounds bounds_of(spr_box box) {
    return (bounds){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

static spr_box join_boxes(spr_box a, spr_box b) {
    return bounds_box(bounds_join(bounds_of(a), bounds_of(b)));
}

static void count_instance(commitment *c, const scene_entry *entry) {
    const spr_geometry *geometry = entry->geometry;
    const placed_set *placed = &entry->placed;
    c->info.instances++;
    c->info.splats += geometry->info.splats;
    c->info.invalid_splats += geometry->info.invalid_splats;
    c->info.sh_degree = max_int(c->info.sh_degree, geometry->info.sh_degree);
    c->info.bounds = join_boxes(c->info.bounds, transform_box(placed, geometry->info.bounds));
    c->info.extent = join_boxes(c->info.extent, transform_box(placed, geometry->info.extent));
    if (geometry->header.splat_count == 0) return;

    const splat_set *set = &geometry->header.set;
    scene_view *view = &c->view;
    view->splat_count += geometry->header.splat_count;
    view->any_quartic |= set->traits.quartic;
    view->any_antialiased |= set->traits.antialiased;
    view->reach = fmaxf(view->reach, geometry->reach);
    view->stack_depth = max_int(view->stack_depth, geometry->stack_depth);
    if (set->traits.sh_degree >= view->sh_degree) {
        view->sh_degree = set->traits.sh_degree;
        view->longest_colour = set->colours;
    }
    /* The filter is round in the instance's space, so an uneven scale stretches it in the world. */
    const mat3 *m = &placed->to_world;
    const float stretch = fmaxf(vec3_length(m->x), fmaxf(vec3_length(m->y), vec3_length(m->z)));
    c->top.filter_scale = fmaxf(c->top.filter_scale, stretch * placed->filter_scale);
}

static int by_address(const void *first, const void *second) {
    const uintptr_t a = (uintptr_t)(*(spr_geometry *const *)first),
                    b = (uintptr_t)(*(spr_geometry *const *)second);
    return (a > b) - (a < b);
}

/* A geometry counts once, however many instances it has. */
static spr_status count_bytes(commitment *c, spr_error *error) {
    const spr_scene *scene = c->scene;
    spr_geometry **used =
        spr_host_allocate(&scene->device->host, scene->count, sizeof(spr_geometry *));
    if (!used) return spr_out_of_memory(error, "the instances");
    for (size_t i = 0; i < scene->count; i++) used[i] = scene->entries[i].geometry;
    qsort(used, scene->count, sizeof(spr_geometry *), by_address);
    for (size_t i = 0; i < scene->count; i++) {
        if (i > 0 && used[i] == used[i - 1]) continue;
        c->info.bytes.accel += used[i]->info.bytes.accel;
        c->info.bytes.binding += used[i]->info.bytes.binding;
        c->info.bytes.total += used[i]->info.bytes.total;
    }
    spr_host_free(&scene->device->host, used);
    return SPR_OK;
}

static spr_status build_instance_tree(const spr_scene *scene, binary_tree *tree, spr_error *error) {
    spr_host *host = &scene->device->host;
    build_item *items = spr_host_allocate(host, 2 * scene->count, sizeof *items);
    if (!items) return spr_out_of_memory(error, "the tree of instances");
    int count = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const scene_entry *entry = &scene->entries[i];
        if (entry->geometry->header.splat_count == 0) continue;
        const spr_box box = transform_box(&entry->placed, entry->geometry->info.extent);
        const vec3 low = vec3_load(box.min), high = vec3_load(box.max);
        /* A little larger, for the rounding of rays on their way into the instance. */
        items[count++] = build_item_of(vec3_scale(vec3_add(low, high), 0.5f),
                                       vec3_scale(vec3_sub(high, low), 0.50001f), (int32_t)i);
    }
    const spr_status status =
        binary_tree_build(host, items, items + count, count, 1, (spr_progress){0}, tree, error);
    spr_host_free(host, items);
    return status;
}

static void place_instances(void *user, void *block, const void *address) {
    commitment *c = user;
    const spr_scene *scene = c->scene;
    placed_set *instances = block;
    uint64_t splats = 0;
    for (size_t i = 0; i < scene->count; i++) {
        instances[i] = scene->entries[i].placed;
        instances[i].splats_before = splats;
        splats += scene->entries[i].geometry->header.splat_count;
    }
    c->top.set = (const splat_set *)((const char *)address + c->set_offset);
    instances[scene->count] = c->top;
    *(splat_set *)((char *)block + c->set_offset) =
        (splat_set){.nodes = (const wide_node *)((const char *)address + c->nodes_offset)};
    c->view.instances = address;
}

/* `plan` has no nodes if the scene needs no tree. */
static spr_status make_block(commitment *c, const collapse_plan *plan, void **address,
                             spr_error *error) {
    spr_device *device = c->scene->device;
    c->set_offset = (c->scene->count + 1) * sizeof(placed_set);
    c->nodes_offset =
        (c->set_offset + sizeof(splat_set) + BLOCK_UNIT - 1) / BLOCK_UNIT * BLOCK_UNIT;
    c->bytes = c->nodes_offset + (size_t)plan->node_count * sizeof(wide_node);
    char *block = spr_host_allocate(&device->host, c->bytes, 1);
    if (!block) return spr_out_of_memory(error, "the instances");
    if (plan->node_count > 0) collapse_write(plan, (wide_node *)(block + c->nodes_offset));
    c->view.stack_depth += plan->stack_depth;
    c->info.bytes.accel += c->bytes;
    c->info.bytes.total += c->bytes;
    return spr_device_move_in(device, block, c->bytes, place_instances, c, address, error);
}

spr_status spr_scene_commit(spr_scene *scene, spr_error *error) {
    SPR_REQUIRE(scene, error);
    if (!scene->edited) return SPR_OK;
    const spr_box nothing = bounds_box(bounds_empty());
    commitment c = {
        .scene = scene, .info = {.bounds = nothing, .extent = nothing}, .top.mask = UINT32_MAX};
    const spr_transform identity = spr_transform_identity();
    transform_place(&identity, &c.top);
    for (size_t i = 0; i < scene->count; i++) count_instance(&c, &scene->entries[i]);
    SPR_TRY(count_bytes(&c, error));
    c.view.only = scene->entries[0].placed;
    c.view.only_set = scene->entries[0].geometry->header.set;

    spr_host *host = &scene->device->host;
    binary_tree tree = {0};
    collapse_plan plan = {0};
    spr_status status = SPR_OK;
    if (scene->count > 1 && c.view.splat_count > 0) {
        c.view.start = (int32_t)scene->count;
        status = build_instance_tree(scene, &tree, error);
        if (status == SPR_OK) status = collapse_plan_make(host, &tree, &plan, error);
    }
    void *block = NULL;
    if (status == SPR_OK) status = make_block(&c, &plan, &block, error);
    collapse_plan_free(host, &plan);
    binary_tree_free(host, &tree);
    SPR_TRY(status);

    spr_device_free(scene->device, scene->block);
    scene->block = block;
    scene->view = c.view;
    scene->info = c.info;
    scene->edited = false;
    return SPR_OK;
}
