#include "stage.h"

#include "console.h"
#include "paths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

spr_status load_capture(const char *path, spr_load_def def, const cli_options *options,
                        spr_splats **splats, spr_error *error) {
    def.lod = options->lod;
    def.threads = options->device.threads;
    SPR_TRY(spr_splats_load(path, &def, splats, error));
    if ((*splats)->warning) console_alert("warning: %s: %s", path, (*splats)->warning);
    return SPR_OK;
}

void warn_of_invalid_splats(const char *path, int others, size_t count) {
    if (count == 0) return;
    console_alert("warning: %s%s: %zu %s hidden for NaN or other unusable values", path,
                  others ? " and other files" : "", count, count == 1 ? "splat is" : "splats are");
}

spr_status stage_open(cli_stage *stage, const cli_options *options, spr_error *error) {
    *stage =
        (cli_stage){.bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}}};
    SPR_TRY(spr_device_create(&options->device, &stage->device, error));
    return spr_scene_create(stage->device, &stage->scene, error);
}

spr_status stage_build(cli_stage *stage, const spr_splats *splats, const cli_options *options,
                       spr_geometry **geometry, spr_error *error) {
    spr_splats_def def = spr_splats_def_default();
    spr_splats_describe(splats, &def);
    if (options->kernel == KERNEL_QUARTIC) def.kernel = SPR_KERNEL_QUARTIC;
    def.progress = console_progress("Building");
    const double start = console_seconds();
    const spr_status status = spr_geometry_create_splats(stage->device, &def, geometry, error);
    stage->build_seconds += console_seconds() - start;
    console_clear_progress();
    return status;
}

/* One file, and the numbers of the operands that name it. */
typedef struct {
    cli_stage *stage;
    const cli_options *options;
    stage_source *source;
    int32_t *ids;
    size_t id_count;
    spr_error *error;
} file_job;

static void note_extent(const file_job *job, const spr_box *bounds, const float up[3],
                        bool up_is_stated) {
    cli_stage *stage = job->stage;
    for (int axis = 0; axis < 3; axis++) {
        stage->bounds.min[axis] = fminf(stage->bounds.min[axis], bounds->min[axis]);
        stage->bounds.max[axis] = fmaxf(stage->bounds.max[axis], bounds->max[axis]);
    }
    spr_up_guess_add(&stage->up, up, up_is_stated, job->source->splats.splats > 0);
}

static spr_status blame(const file_job *job, spr_status status) {
    if (status == SPR_OK) return SPR_OK;
    return spr_fail(job->error, status, "%s: %s", job->source->path, job->error->message);
}

static spr_status place_splats(const file_job *job, const spr_splats *splats) {
    spr_instance_def instance = spr_instance_def_default();
    SPR_TRY(stage_build(job->stage, splats, job->options, &instance.geometry, job->error));
    job->source->splats = *spr_geometry_get_info(instance.geometry);
    spr_status status = SPR_OK;
    for (size_t i = 0; i < job->id_count && status == SPR_OK; i++) {
        instance.id = job->ids[i];
        status = spr_scene_add(job->stage->scene, &instance, NULL, job->error);
    }
    spr_geometry_release(instance.geometry);
    note_extent(job, &job->source->splats.bounds, splats->up, splats->up_is_stated);
    return status;
}

static spr_status add_splats(const file_job *job) {
    const double start = console_seconds();
    spr_splats *splats;
    SPR_TRY(
        load_capture(job->source->path, spr_load_def_default(), job->options, &splats, job->error));
    job->stage->load_seconds += console_seconds() - start;

    if (job->options->antialiased != ANTIALIASED_AUTO)
        splats->antialiased = job->options->antialiased == ANTIALIASED_ON;
    job->source->format = splats->format;
    job->source->antialiased = splats->antialiased;
    const spr_status status = place_splats(job, splats);
    spr_splats_release(splats);
    return blame(job, status);
}

static spr_status add_meshes(const file_job *job) {
    cli_stage *stage = job->stage;
    stage_source *source = job->source;
    const double start = console_seconds();
    spr_load_def load = spr_load_def_default();
    load.threads = job->options->device.threads;
    spr_model *model;
    SPR_TRY(spr_model_load(source->path, &load, &model, job->error));
    const double loaded = console_seconds();
    stage->load_seconds += loaded - start;

    spr_model_def def = spr_model_def_default();
    def.count = job->id_count;
    def.ids = job->ids;
    def.progress = console_progress("Building");
    const spr_status status =
        spr_scene_add_model(stage->scene, stage->device, model, &def, NULL, job->error);
    stage->build_seconds += console_seconds() - loaded;
    console_clear_progress();

    for (size_t i = 0; i < model->warning_count; i++)
        console_alert("warning: %s: %s", source->path, model->warnings[i]);
    source->format = model->format;
    source->triangles = model->triangle_count;
    for (size_t i = 0; i < model->mesh_count; i++)
        source->stored_triangles += model->meshes[i].triangle_count;
    note_extent(job, &model->bounds, model->up, model->up_is_stated);
    spr_model_release(model);
    return blame(job, status);
}

/* A file that is given again was added in full the first time. */
static spr_status add_source(cli_stage *stage, int index, int32_t *ids, const cli_options *options,
                             spr_error *error) {
    stage_source *source = &stage->sources[index];
    if (source->first != index) {
        *source = stage->sources[source->first];
        source->path = options->operands[index];
        return SPR_OK;
    }
    file_job job = {stage, options, source, ids, 0, error};
    for (int i = index; i < stage->source_count; i++)
        if (stage->sources[i].first == index) ids[job.id_count++] = i;
    const spr_contents contents = spr_file_contents(source->path);
    if (contents.has_splats) SPR_TRY(add_splats(&job));
    return contents.has_meshes ? add_meshes(&job) : SPR_OK;
}

static spr_status add_sources(cli_stage *stage, const cli_options *options, spr_error *error) {
    const int count = options->operand_count;
    stage->sources = calloc((size_t)count, sizeof *stage->sources);
    if (!stage->sources) return spr_fail(error, SPR_NO_MEMORY, "out of memory");
    stage->source_count = count;
    for (int i = 0; i < count; i++) {
        stage_source *source = &stage->sources[i];
        source->path = options->operands[i];
        while (source->first < i &&
               !paths_are_same_file(options->operands[source->first], source->path))
            source->first++;
    }
    int32_t *ids = calloc((size_t)count, sizeof *ids);
    if (!ids) return spr_fail(error, SPR_NO_MEMORY, "out of memory");
    spr_status status = SPR_OK;
    for (int i = 0; i < count && status == SPR_OK; i++)
        status = add_source(stage, i, ids, options, error);
    free(ids);
    return status;
}

static void warn_once(const cli_stage *stage) {
    const char *first = NULL;
    int files = 0;
    size_t total = 0;
    for (int i = 0; i < stage->source_count; i++) {
        const stage_source *source = &stage->sources[i];
        const size_t invalid = source->splats.invalid_splats;
        if (source->first != i || invalid == 0) continue;
        if (files++ == 0) first = source->path;
        total += invalid;
    }
    warn_of_invalid_splats(first, files - 1, total);
}

spr_status stage_load(cli_stage *stage, const cli_options *options, spr_error *error) {
    SPR_TRY(stage_open(stage, options, error));
    SPR_TRY(add_sources(stage, options, error));

    const double start = console_seconds();
    SPR_TRY(spr_scene_commit(stage->scene, error));
    stage->build_seconds += console_seconds() - start;
    warn_once(stage);
    return SPR_OK;
}

void stage_close(cli_stage *stage) {
    free(stage->sources);
    if (stage->scene) spr_scene_release(stage->scene);
    if (stage->device) spr_device_release(stage->device);
}

const char *stage_device_name(const cli_stage *stage) {
    const spr_device_info *info = spr_device_get_info(stage->device);
    if (info->kind != SPR_DEVICE_CPU) return info->name;
    static char name[sizeof info->name + 32];
    snprintf(name, sizeof name, "%s, %d thread%s", info->name, info->threads,
             info->threads == 1 ? "" : "s");
    return name;
}
