#include "scene/batch.h"
#include "scene/scene.h"

/* Surfaces go first, since the nearest ends the ray for the splats. */
static spr_status run_passes(const spr_scene *scene, ray_job job, size_t first,
                             pass_progress *progress, spr_call *call, spr_error *error) {
    const spr_device *device = scene->device;
    job.over_surfaces = scene->view.surfaces.instance_count > 0;
    if (job.over_surfaces) {
        const surface_job surfaces = {.rays = job, .max_hits = 1, .first_index = first};
        SPR_TRY(device->backend->intersect(device->state, &scene->view, &surfaces, call, error));
        progress->before += progress->share;
        if (scene->view.splat_count == 0) return SPR_OK;
    }
    SPR_TRY(device->backend->trace(device->state, &scene->view, &job, call, error));
    progress->before += progress->share;
    return SPR_OK;
}

static spr_status trace_part(const spr_scene *scene, const spr_trace_def *def, const ray_job *rays,
                             size_t first, spr_counters *counters, spr_error *error) {
    spr_device *device = scene->device;
    staging s = staging_begin(device, def->memory, error);
    ray_job job = batch_stage_part(&s, rays, first, device->backend->rays_per_job);
    job.hits = staging_output(&s, def->hits + first, job.count * sizeof(spr_hit));
    if (def->normals)
        job.normals = staging_output(&s, def->normals + 3 * first, 3 * job.count * sizeof(float));
    const bool has_surfaces = scene->view.surfaces.instance_count > 0;
    const bool traces_splats = scene->view.splat_count > 0 || !has_surfaces;
    const int probe_count = def->normals && traces_splats ? NORMAL_PROBES : 0;
    spr_hit *probes =
        probe_count ? staging_scratch(&s, NORMAL_PROBES * job.count * sizeof(spr_hit)) : NULL;

    pass_progress progress = batch_progress(def->progress, rays, first, &job,
                                            (1 + probe_count) * (has_surfaces + traces_splats));
    spr_call call = {*counters, pass_reporter(&progress)};
    for (int probe = NO_PROBE; probe < probe_count && s.status == SPR_OK; probe++) {
        ray_job pass = job;
        pass.probe = probe;
        if (probe != NO_PROBE) pass.hits = probes + (size_t)probe * job.count, pass.normals = NULL;
        s.status = run_passes(scene, pass, first, &progress, &call, error);
    }
    if (s.status == SPR_OK && probe_count) {
        const stage_job stage = {
            STAGE_RAY_NORMALS, job.count, job.normals, {.probed = {job, probes}}};
        s.status = device->backend->run_stage(device->state, &scene->view, &stage, error);
    }
    *counters = call.counters;
    return staging_end(&s);
}

spr_status spr_trace(const spr_scene *scene, const spr_trace_def *def, spr_error *error) {
    SPR_REQUIRE(scene, error);
    SPR_REQUIRE(def, error);
    spr_trace_def own = spr_trace_def_default();
    SPR_TRY(spr_read_def(&own, def, "spr_trace_def", error));
    SPR_TRY(spr_check_call(own.memory, own.walk, error));
    if (own.count > 0 && !own.hits) return spr_fail(error, SPR_BAD_ARGUMENT, "hits: it is NULL");
    ray_job rays = {own.count, own.origins, own.directions, own.tmin,
                    own.tmax,  own.mask,    NO_PROBE,       .walk = own.walk};
    SPR_TRY(batch_check(&rays, error));
    SPR_TRY(spr_scene_check_traceable(scene, error));

    spr_counters counters = {0};
    for (size_t first = 0; first < own.count; first += scene->device->backend->rays_per_job)
        SPR_TRY(trace_part(scene, &own, &rays, first, &counters, error));
    if (own.counters) *own.counters = counters;
    return SPR_OK;
}
