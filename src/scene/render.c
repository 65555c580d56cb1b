#include "scene/camera.h"
#include "scene/scene.h"
#include "scene/staging.h"

static spr_status check_def(const spr_render_def *def, spr_error *error) {
    SPR_TRY(spr_check_call(def->memory, def->walk, error));
    if (def->look != SPR_LOOK_RASTER && def->look != SPR_LOOK_RAY)
        return spr_fail(error, SPR_BAD_ARGUMENT, "look: %d is not a look", (int)def->look);
    if (!vec3_is_finite(vec3_load(def->background)))
        return spr_fail(error, SPR_BAD_ARGUMENT, "background: it is not finite");
    if (def->memory == SPR_DEVICE_MEMORY && (uintptr_t)def->rgba % 16)
        return spr_fail(error, SPR_BAD_ARGUMENT, "rgba: device memory must be aligned to 16 bytes");
    return SPR_OK;
}

spr_status spr_render(const spr_scene *scene, const spr_camera *camera, const spr_render_def *def,
                      spr_error *error) {
    SPR_REQUIRE(scene, error);
    SPR_REQUIRE(camera, error);
    SPR_REQUIRE(def, error);
    spr_render_def own = spr_render_def_default();
    SPR_TRY(spr_read_def(&own, def, "spr_render_def", error));
    SPR_TRY(check_def(&own, error));
    SPR_TRY(spr_scene_check_committed(scene, error));
    frame_job job = {.raster = own.look == SPR_LOOK_RASTER,
                     .mask = own.mask,
                     .background = vec3_load(own.background),
                     .walk = own.walk};
    SPR_TRY(spr_camera_to_lens(camera, &job.lens, error));

    spr_device *device = scene->device;
    const size_t pixels = (size_t)job.lens.width * (size_t)job.lens.height,
                 plane = pixels * sizeof(float);
    staging s = staging_begin(device, own.memory, error);
    job.rgba = staging_output(&s, own.rgba, 4 * plane);
    job.distance = staging_output(&s, own.distance, plane);
    job.depth = staging_output(&s, own.depth, plane);
    job.instance = staging_output(&s, own.instance, plane);
    job.primitive = staging_output(&s, own.primitive, plane);
    float *normals = staging_output(&s, own.normal, 3 * plane);
    if (own.normal && !own.distance) job.distance = staging_scratch(&s, plane);

    spr_call call = {.progress = own.progress};
    if (s.status == SPR_OK)
        s.status = device->backend->render(device->state, &scene->view, &job, &call, error);
    if (s.status == SPR_OK && normals) {
        const stage_job stage = {STAGE_FRAME_NORMALS, pixels, normals, {.frame = job}};
        s.status = device->backend->run_stage(device->state, &scene->view, &stage, error);
    }
    if (own.counters) *own.counters = call.counters;
    return staging_end(&s);
}
