#include "scene/batch.h"
#include "scene/scene.h"

static spr_status check_def(const spr_scene *scene, spr_intersect_def *def, spr_error *error) {
    SPR_TRY(spr_check_call(def->memory, (spr_walk_def){0}, error));
    if ((unsigned)def->query > SPR_ALL_HITS)
        return spr_fail(error, SPR_BAD_ARGUMENT, "query: %d is not a kind of query",
                        (int)def->query);
    if (def->query != SPR_ALL_HITS) def->max_hits = 1;
    if (def->max_hits < 1)
        return spr_fail(error, SPR_BAD_ARGUMENT, "max_hits: %d is less than 1", def->max_hits);
    if (def->query == SPR_ALL_HITS && def->count > 0 && !def->hits)
        return spr_fail(error, SPR_BAD_ARGUMENT, "hits: SPR_ALL_HITS needs it");
    if (def->miss_kind >= binding_kind_count(&scene->binding))
        return spr_fail(error, SPR_BAD_ARGUMENT, "miss_kind: %u has not been added to the scene",
                        def->miss_kind);
    return SPR_OK;
}

static spr_status intersect_part(const spr_scene *scene, const spr_intersect_def *def,
                                 const ray_job *rays, size_t first, size_t most, spr_error *error) {
    spr_device *device = scene->device;
    staging s = staging_begin(device, def->memory, error);
    surface_job job = {.rays = batch_stage_part(&s, rays, first, most),
                       .query = def->query,
                       .max_hits = def->max_hits,
                       .runs_programs = scene->binding.has_programs,
                       .miss_kind = def->miss_kind,
                       .payload = def->payload,
                       .first_index = first};
    const size_t count = job.rays.count, each = (size_t)def->max_hits;
    if (def->hits)
        job.hits = staging_output(&s, def->hits + first * each, count * each * sizeof *job.hits);
    if (def->t) job.t = staging_output(&s, def->t + first, count * sizeof *job.t);

    pass_progress progress = batch_progress(def->progress, rays, first, &job.rays, 1);
    spr_call call = {.progress = pass_reporter(&progress)};
    if (s.status == SPR_OK)
        s.status = device->backend->intersect(device->state, &scene->view, &job, &call, error);
    return staging_end(&s);
}

spr_status spr_intersect(const spr_scene *scene, const spr_intersect_def *def, spr_error *error) {
    SPR_REQUIRE(scene, error);
    SPR_REQUIRE(def, error);
    spr_intersect_def own = spr_intersect_def_default();
    SPR_TRY(spr_read_def(&own, def, "spr_intersect_def", error));
    SPR_TRY(check_def(scene, &own, error));
    ray_job rays = {own.count, own.origins, own.directions,   own.tmin,
                    own.tmax,  own.mask,    .probe = NO_PROBE};
    SPR_TRY(batch_check(&rays, error));
    SPR_TRY(spr_scene_check_traceable(scene, error));

    const size_t most = scene->device->backend->rays_per_job / (size_t)own.max_hits + 1;
    for (size_t first = 0; first < own.count; first += most)
        SPR_TRY(intersect_part(scene, &own, &rays, first, most, error));
    return SPR_OK;
}
