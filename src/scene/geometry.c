#include "scene/geometry.h"

#include "accel/splat_block.h"

spr_status spr_check_array(spr_array *array, size_t floats, const char *name, spr_error *error) {
    const size_t packed = floats * sizeof(float);
    if (!array->data) return spr_fail(error, SPR_BAD_ARGUMENT, "%s: the data is NULL", name);
    if (array->stride == 0) array->stride = packed;
    if (array->stride < packed)
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "%s: a stride of %zu is less than an element's %zu bytes", name,
                        array->stride, packed);
    if (array->stride % sizeof(float) || (uintptr_t)array->data % sizeof(float))
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "%s: the data and stride must be multiples of 4 bytes", name);
    return SPR_OK;
}

static spr_status check_splats(spr_splats_def *def, spr_error *error) {
    if (def->count > SPR_MAX_SPLATS)
        return spr_fail(error, SPR_OVER_LIMIT, "count: %zu splats are more than the limit of %d",
                        def->count, SPR_MAX_SPLATS);
    if (def->sh_degree < 0 || def->sh_degree > SPR_MAX_SH_DEGREE)
        return spr_fail(error, SPR_BAD_ARGUMENT, "sh_degree: %d is not from 0 to %d",
                        def->sh_degree, SPR_MAX_SH_DEGREE);
    if (def->kernel != SPR_KERNEL_GAUSSIAN && def->kernel != SPR_KERNEL_QUARTIC)
        return spr_fail(error, SPR_BAD_ARGUMENT, "kernel: %d is neither 2 nor 4", (int)def->kernel);
    if (def->count == 0) return SPR_OK;

    SPR_TRY(spr_check_array(&def->centres, 3, "centres", error));
    SPR_TRY(spr_check_array(&def->scales, 3, "scales", error));
    SPR_TRY(spr_check_array(&def->rotations, 4, "rotations", error));
    SPR_TRY(spr_check_array(&def->opacities, 1, "opacities", error));
    SPR_TRY(spr_check_array(&def->sh_dc, 3, "sh_dc", error));
    const size_t rest = (size_t)(def->sh_degree + 1) * (size_t)(def->sh_degree + 1) - 1;
    return rest ? spr_check_array(&def->sh_rest, 3 * rest, "sh_rest", error) : SPR_OK;
}

static void place_block(void *user, void *block, const void *address) {
    geometry_place(block, address);
    ((spr_geometry *)user)->header = *(const geometry_header *)block;
}

spr_status spr_geometry_create_splats(spr_device *device, const spr_splats_def *def,
                                      spr_geometry **geometry, spr_error *error) {
    SPR_REQUIRE(geometry, error);
    *geometry = NULL;
    SPR_REQUIRE(device, error);
    SPR_REQUIRE(def, error);
    spr_splats_def own = spr_splats_def_default();
    SPR_TRY(spr_read_def(&own, def, "spr_splats_def", error));
    SPR_TRY(check_splats(&own, error));

    spr_geometry *made = spr_host_allocate(&device->host, 1, sizeof *made);
    if (!made) return spr_out_of_memory(error, "a geometry");
    splat_block built;
    spr_status status = splat_block_build(&device->host, &own, &built, error);
    if (status == SPR_OK) {
        *made = (spr_geometry){.references = 1,
                               .device = device,
                               .is_splats = true,
                               .info = built.info,
                               .reach = built.reach,
                               .stack_depth = built.stack_depth};
        status = spr_device_move_in(device, built.block, built.info.bytes.total, place_block, made,
                                    &made->block, error);
    }
    if (status != SPR_OK) {
        spr_host_free(&device->host, made);
        return status;
    }
    spr_device_retain(device);
    *geometry = made;
    return SPR_OK;
}

void spr_geometry_retain(spr_geometry *geometry) { atomic_fetch_add(&geometry->references, 1); }

void spr_geometry_release(spr_geometry *geometry) {
    if (!geometry || atomic_fetch_sub(&geometry->references, 1) > 1) return;
    spr_device *device = geometry->device;
    spr_device_free(device, geometry->block);
    spr_host_free(&device->host, geometry);
    spr_device_release(device);
}

const spr_geometry_info *spr_geometry_get_info(const spr_geometry *geometry) {
    return &geometry->info;
}
