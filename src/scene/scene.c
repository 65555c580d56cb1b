/* Editing a scene. commit.c makes the edits visible. */
#include "scene/scene.h"

#include "accel/binary_tree.h"
#include "scene/transform.h"

spr_status spr_scene_create(spr_device *device, spr_scene **scene, spr_error *error) {
    SPR_REQUIRE(scene, error);
    *scene = NULL;
    SPR_REQUIRE(device, error);
    spr_scene *made = spr_host_allocate(&device->host, 1, sizeof *made);
    if (!made) return spr_out_of_memory(error, "a scene");
    const spr_box nothing = bounds_box(bounds_empty());
    *made = (spr_scene){.device = device, .info = {.bounds = nothing, .extent = nothing}};
    spr_device_retain(device);
    *scene = made;
    return SPR_OK;
}

void spr_scene_release(spr_scene *scene) {
    if (!scene) return;
    spr_device *device = scene->device;
    for (size_t i = 0; i < scene->count; i++) spr_geometry_release(scene->entries[i].geometry);
    spr_device_free(device, scene->block);
    spr_host_free(&device->host, scene->entries);
    spr_host_free(&device->host, scene);
    spr_device_release(device);
}

static spr_status make_room(spr_scene *scene, spr_error *error) {
    if (scene->count == SPR_MAX_INSTANCES)
        return spr_fail(error, SPR_OVER_LIMIT, "a scene holds at most %d instances",
                        SPR_MAX_INSTANCES);
    if (scene->count < scene->capacity) return SPR_OK;
    const size_t capacity = scene->capacity ? 2 * scene->capacity : 4;
    scene_entry *entries = spr_host_allocate(&scene->device->host, capacity, sizeof *entries);
    if (!entries) return spr_out_of_memory(error, "the instances");
    if (scene->count) memcpy(entries, scene->entries, scene->count * sizeof *entries);
    spr_host_free(&scene->device->host, scene->entries);
    scene->entries = entries;
    scene->capacity = capacity;
    return SPR_OK;
}

/* Leaves `entry` as it was if the transform will not do. */
static spr_status place(scene_entry *entry, const spr_transform *to_world, spr_error *error) {
    placed_set placed = entry->placed;
    if (!transform_place(to_world, &placed))
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "to_world: the transform is singular or not finite");
    const spr_box box = transform_box(&placed, entry->geometry->info.extent);
    const float farthest =
        fmaxf(vec3_largest(vec3_load(box.min)), vec3_largest(vec3_load(box.max)));
    if (box.min[0] <= box.max[0] && farthest > 1e30f)
        return spr_fail(error, SPR_OVER_LIMIT,
                        "to_world: the transform puts the geometry beyond 1e30");
    entry->placed = placed;
    return SPR_OK;
}

spr_status spr_scene_add(spr_scene *scene, const spr_instance_def *def, uint32_t *index,
                         spr_error *error) {
    SPR_REQUIRE(scene, error);
    SPR_REQUIRE(def, error);
    spr_instance_def instance = spr_instance_def_default();
    SPR_TRY(spr_read_def(&instance, def, "spr_instance_def", error));
    SPR_REQUIRE(instance.geometry, error);
    if (instance.geometry->device != scene->device)
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "geometry: it belongs to another device than the scene");

    scene_entry entry = {instance.geometry,
                         {.mask = instance.mask,
                          .id = instance.id < 0 ? (int32_t)scene->count : instance.id,
                          .set = instance.geometry->block}};
    SPR_TRY(place(&entry, &instance.to_world, error));
    SPR_TRY(make_room(scene, error));
    spr_geometry_retain(entry.geometry);
    if (index) *index = (uint32_t)scene->count;
    scene->entries[scene->count++] = entry;
    scene->edited = true;
    return SPR_OK;
}

spr_status spr_scene_set_transform(spr_scene *scene, uint32_t index, const spr_transform *to_world,
                                   spr_error *error) {
    SPR_REQUIRE(scene, error);
    SPR_REQUIRE(to_world, error);
    if (index >= scene->count)
        return spr_fail(error, SPR_BAD_ARGUMENT, "index: %u is not below the scene's %zu instances",
                        index, scene->count);
    SPR_TRY(place(&scene->entries[index], to_world, error));
    scene->edited = true;
    return SPR_OK;
}

const spr_scene_info *spr_scene_get_info(const spr_scene *scene) { return &scene->info; }

spr_status spr_scene_check_committed(const spr_scene *scene, spr_error *error) {
    if (!scene->edited) return SPR_OK;
    return spr_fail(error, SPR_BAD_ARGUMENT, "scene: it has been edited since spr_scene_commit");
}

size_t spr_scene_sample_centres(const spr_scene *scene, float (*centres)[3], size_t capacity) {
    if (!scene || !centres || scene->edited) return 0;
    spr_device *device = scene->device;
    const uint64_t most =
        scene->view.splat_count < UINT32_MAX ? scene->view.splat_count : UINT32_MAX;
    stage_job stage = {.kind = STAGE_SAMPLE_CENTRES, .count = capacity < most ? capacity : most};
    const size_t bytes = stage.count * sizeof *centres;
    void *sampled;
    if (bytes == 0 || spr_device_allocate(device, bytes, &sampled, NULL) != SPR_OK) return 0;
    stage.vectors = sampled;
    const bool done =
        device->backend->run_stage(device->state, &scene->view, &stage, NULL) == SPR_OK &&
        spr_device_copy(device, centres, sampled, bytes, NULL) == SPR_OK;
    spr_device_free(device, sampled);
    return done ? stage.count : 0;
}
