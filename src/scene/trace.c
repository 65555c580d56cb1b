/* A batch is traced in parts, so that working memory does not grow with it. */
#include "scene/scene.h"
#include "scene/staging.h"

/* Reports each pass over a part as its share of the whole call. */
typedef struct {
    spr_progress callers;
    double before, share;
} pass_progress;

static bool report_pass(void *user, double done) {
    const pass_progress *p = user;
    return p->callers.report(p->callers.user, p->before + p->share * done);
}

static spr_status check_def(spr_trace_def *def, spr_error *error) {
    SPR_TRY(spr_check_call(def->memory, def->walk, error));
    if (def->count == 0) return SPR_OK;
    if (!def->hits) return spr_fail(error, SPR_BAD_ARGUMENT, "hits: it is NULL");
    SPR_TRY(spr_check_array(&def->origins, 3, "origins", error));
    SPR_TRY(spr_check_array(&def->directions, 3, "directions", error));
    if (def->tmin.data) SPR_TRY(spr_check_array(&def->tmin, 1, "tmin", error));
    if (def->tmax.data) SPR_TRY(spr_check_array(&def->tmax, 1, "tmax", error));
    return SPR_OK;
}

/* Elements `first` onwards, where the device can read them. */
static spr_array stage_input(staging *s, spr_array array, size_t floats, size_t first,
                             size_t count) {
    if (!array.data) return array;
    array.data = array_at(array, first);
    if (s->reaches_caller) return array;

    const size_t size = floats * sizeof(float);
    const spr_array staged = {staging_scratch(s, count * size), size};
    float *packed = NULL;
    if (s->status == SPR_OK && array.stride != size) {
        packed = spr_host_allocate(&s->device->host, count, size);
        if (!packed) s->status = spr_out_of_memory(s->error, "the rays");
        for (size_t i = 0; packed && i < count; i++)
            for (size_t j = 0; j < floats; j++) packed[i * floats + j] = array_at(array, i)[j];
    }
    if (s->status == SPR_OK)
        s->status = spr_device_copy(s->device, (void *)staged.data, packed ? packed : array.data,
                                    count * size, s->error);
    spr_host_free(&s->device->host, packed);
    return staged;
}

static spr_status trace_part(const spr_scene *scene, const spr_trace_def *def, size_t first,
                             size_t count, spr_counters *counters, spr_error *error) {
    spr_device *device = scene->device;
    staging s = staging_begin(device, def->memory, error);
    ray_job job = {.count = count, .mask = def->mask, .probe = NO_PROBE, .walk = def->walk};
    job.origins = stage_input(&s, def->origins, 3, first, count);
    job.directions = stage_input(&s, def->directions, 3, first, count);
    job.tmin = stage_input(&s, def->tmin, 1, first, count);
    job.tmax = stage_input(&s, def->tmax, 1, first, count);
    job.hits = staging_output(&s, def->hits + first, count * sizeof(spr_hit));
    const int probe_count = def->normals ? NORMAL_PROBES : 0;
    float *normals = def->normals
                         ? staging_output(&s, def->normals + 3 * first, 3 * count * sizeof(float))
                         : NULL;
    spr_hit *probes =
        def->normals ? staging_scratch(&s, NORMAL_PROBES * count * sizeof(spr_hit)) : NULL;

    pass_progress progress = {def->progress, (double)first / (double)def->count,
                              (double)count / (double)def->count / (1 + probe_count)};
    spr_call call = {*counters, {def->progress.report ? report_pass : NULL, &progress}};
    for (int probe = NO_PROBE; probe < probe_count && s.status == SPR_OK; probe++) {
        ray_job pass = job;
        pass.probe = probe;
        if (probe != NO_PROBE) pass.hits = probes + (size_t)probe * count;
        s.status = device->backend->trace(device->state, &scene->view, &pass, &call, error);
        progress.before += progress.share;
    }
    if (s.status == SPR_OK && normals) {
        const stage_job stage = {STAGE_RAY_NORMALS, count, normals, {.probed = {job, probes}}};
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
    SPR_TRY(check_def(&own, error));
    SPR_TRY(spr_scene_check_committed(scene, error));

    const size_t most = scene->device->backend->rays_per_job;
    spr_counters counters = {0};
    for (size_t first = 0; first < own.count; first += most)
        SPR_TRY(trace_part(scene, &own, first, own.count - first < most ? own.count - first : most,
                           &counters, error));
    if (own.counters) *own.counters = counters;
    return SPR_OK;
}
