#include "device/instance_tree.h"

#include "device/structure.h"

static void leave_in_place(void *user, void *block, const void *address) {
    (void)user, (void)block, (void)address;
}

spr_status spr_instance_tree_build(spr_device *device, int width, const spr_box *boxes,
                                   size_t count, spr_memory boxes_memory, spr_instance_tree *tree,
                                   spr_error *error) {
    workshop shop = workshop_on_host(device, error);
    spr_box *copy = NULL;
    if (boxes_memory == SPR_DEVICE_MEMORY && !device->backend->shares_host_memory) {
        copy = workshop_allocate(&shop, count * sizeof *copy);
        if (copy) shop.status = spr_device_copy(device, copy, boxes, count * sizeof *copy, error);
        boxes = copy;
    }
    const build_source source = {
        .kind = SOURCE_BOXES, .count = (int32_t)count, .width = width, .boxes = boxes};
    void *scratch = workshop_allocate(&shop, structure_scratch_bytes(&shop, &source));
    structure_draft draft = {0};
    if (scratch) structure_plan(&shop, &source, scratch, (spr_progress){0}, &draft);
    const size_t bytes = draft.built.plan.units * SPR_BLOCK_UNIT;
    void *block = workshop_allocate(&shop, bytes);
    structure_write(&shop, &draft, block);
    workshop_free(&shop, scratch);
    workshop_free(&shop, copy);
    SPR_TRY(shop.status);
    SPR_TRY(spr_device_move_in(device, block, bytes, leave_in_place, NULL, &block, error));
    *tree = (spr_instance_tree){
        block, bytes, draft.built.stack_depth, draft.built.extent, width, count, draft.built};
    return SPR_OK;
}

spr_status spr_instance_tree_move(spr_device *device, spr_instance_tree *tree,
                                  const uint32_t *indices, const spr_box *their_boxes, size_t count,
                                  bool *decayed, spr_error *error) {
    *decayed = !device->backend->shares_host_memory;
    if (*decayed) return SPR_OK;
    workshop shop = workshop_on_host(device, error);
    const build_job job = {
        .source = {.kind = SOURCE_BOXES, .width = tree->width},
        .block = tree->memory,
        .plan = tree->built.plan,
        .upkeep = structure_upkeep_of_boxes(tree->memory, &tree->built.plan, (int32_t)tree->count),
        .moved = indices,
        .moved_boxes = their_boxes};
    const build_tally marked = workshop_tally(&shop, STEP_MARK_PATHS, &job, (int32_t)count);
    workshop_run(&shop, STEP_FIT_PATHS, &job, (int32_t)count);
    structure_measure(&shop, &job.upkeep, &tree->built);
    tree->bounds = tree->built.extent;
    *decayed = marked.invalid > 0 || structure_has_decayed(&tree->built);
    return shop.status;
}

void spr_instance_tree_free(spr_device *device, spr_instance_tree *tree) {
    spr_device_free(device, tree->memory);
    *tree = (spr_instance_tree){0};
}
