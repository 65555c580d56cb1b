#include "device/structure.h"
#include "scene/geometry.h"
#include "scene/source.h"

static void copy_header(void *user, void *block, const void *address) {
    (void)address;
    ((spr_geometry *)user)->surfaces = *(const spr_block_header *)block;
}

spr_status spr_geometry_create_surfaces(spr_device *device, const spr_surfaces_def *def,
                                        spr_geometry **geometry, spr_error *error) {
    SPR_REQUIRE(geometry, error);
    *geometry = NULL;
    SPR_REQUIRE(device, error);
    SPR_REQUIRE(def, error);
    spr_surfaces_def own = spr_surfaces_def_default();
    SPR_TRY(spr_read_def(&own, def, "spr_surfaces_def", error));
    if (own.part_count > SPR_MAX_PRIMITIVES)
        return spr_fail(error, SPR_OVER_LIMIT, "part_count: %zu is more than the limit of %d",
                        own.part_count, SPR_MAX_PRIMITIVES);
    workshop shop = workshop_on_host(device, error);
    source_part *parts = workshop_allocate(&shop, own.part_count * sizeof *parts);
    spr_geometry *made = workshop_allocate(&shop, sizeof *made);
    build_source source = {0};
    uint32_t last = 0;
    if (made) shop.status = source_of_surfaces(&own, parts, &source, &last, error);
    void *scratch = workshop_allocate(&shop, structure_scratch_bytes(&shop, &source));
    structure_draft draft = {0};
    if (scratch) structure_plan(&shop, &source, scratch, own.progress, &draft);
    const block_plan *plan = &draft.built.plan;
    const size_t bytes = plan->units * SPR_BLOCK_UNIT;
    void *block = workshop_allocate(&shop, bytes);
    structure_write(&shop, &draft, block);
    workshop_free(&shop, scratch);
    workshop_free(&shop, parts);
    if (made && shop.status == SPR_OK) {
        *made = (spr_geometry){.references = 1,
                               .device = device,
                               .stack_depth = draft.built.stack_depth,
                               .last_material_offset = last};
        spr_geometry_info *info = &made->info;
        info->bounds = info->extent = draft.built.extent;
        *(own.kind == SPR_TRIANGLES ? &info->triangles : &info->other_primitives) =
            (size_t)source.count;
        const size_t data =
            (size_t)plan->leaf_count * SPR_LEAF_WIDTH * source.attributes.data_stride;
        info->bytes = (spr_bytes){
            .accel = (size_t)(plan->extras - 1) * SPR_BLOCK_UNIT - data + sizeof(spr_box),
            .binding = sizeof(spr_attributes) + own.part_count * (last > UINT16_MAX ? 4
                                                                  : last            ? 2
                                                                                    : 0),
            .total = bytes};
        info->bytes.padding = bytes - data - info->bytes.accel - info->bytes.binding;
        shop.status =
            spr_device_move_in(device, block, bytes, copy_header, made, &made->block, error);
    }
    if (shop.status != SPR_OK) {
        workshop_free(&shop, made);
        return shop.status;
    }
    spr_device_retain(device);
    *geometry = made;
    return SPR_OK;
}

spr_status spr_geometry_await(spr_geometry *geometry, spr_error *error) {
    (void)geometry, (void)error;
    return SPR_OK;
}
