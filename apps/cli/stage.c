#include "stage.h"

#include "console.h"
#include "paths.h"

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
    *stage = (cli_stage){0};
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

static spr_status load_source(cli_stage *stage, stage_source *source, const cli_options *options,
                              spr_error *error) {
    const double start = console_seconds();
    spr_splats *splats;
    SPR_TRY(load_capture(source->path, spr_load_def_default(), options, &splats, error));
    stage->load_seconds += console_seconds() - start;

    if (options->antialiased != ANTIALIASED_AUTO)
        splats->antialiased = options->antialiased == ANTIALIASED_ON;
    source->format = splats->format;
    source->antialiased = splats->antialiased;
    if (source == stage->sources || (splats->up_is_stated && !stage->up_is_stated)) {
        for (int axis = 0; axis < 3; axis++) stage->up[axis] = splats->up[axis];
        stage->up_is_stated = splats->up_is_stated;
    }

    const spr_status status = stage_build(stage, splats, options, &source->geometry, error);
    spr_splats_release(splats);
    if (status != SPR_OK) return spr_fail(error, status, "%s: %s", source->path, error->message);
    source->owns_geometry = true;
    return SPR_OK;
}

static spr_status add_source(cli_stage *stage, const char *path, const cli_options *options,
                             spr_error *error) {
    stage_source *source = &stage->sources[stage->source_count++];
    const stage_source *earlier = stage->sources;
    while (earlier < source && !paths_are_same_file(earlier->path, path)) earlier++;
    *source = *earlier;
    source->path = path;
    source->owns_geometry = false;
    if (earlier == source) SPR_TRY(load_source(stage, source, options, error));

    spr_instance_def instance = spr_instance_def_default();
    instance.geometry = source->geometry;
    return spr_scene_add(stage->scene, &instance, NULL, error);
}

static void warn_once(const cli_stage *stage) {
    const char *first = NULL;
    int files = 0;
    size_t total = 0;
    for (int i = 0; i < stage->source_count; i++) {
        const stage_source *source = &stage->sources[i];
        const size_t invalid = spr_geometry_get_info(source->geometry)->invalid_splats;
        if (!source->owns_geometry || invalid == 0) continue;
        if (files++ == 0) first = source->path;
        total += invalid;
    }
    warn_of_invalid_splats(first, files - 1, total);
}

spr_status stage_load(cli_stage *stage, const cli_options *options, spr_error *error) {
    SPR_TRY(stage_open(stage, options, error));
    stage->sources = calloc((size_t)options->operand_count, sizeof *stage->sources);
    if (!stage->sources) return spr_fail(error, SPR_NO_MEMORY, "out of memory");
    for (int i = 0; i < options->operand_count; i++)
        SPR_TRY(add_source(stage, options->operands[i], options, error));

    const double start = console_seconds();
    SPR_TRY(spr_scene_commit(stage->scene, error));
    stage->build_seconds += console_seconds() - start;
    warn_once(stage);
    return SPR_OK;
}

void stage_close(cli_stage *stage) {
    for (int i = 0; i < stage->source_count; i++)
        if (stage->sources[i].owns_geometry) spr_geometry_release(stage->sources[i].geometry);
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
