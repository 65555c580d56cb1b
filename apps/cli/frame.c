#include "frame.h"

#include "console.h"
#include "paths.h"
#include "values.h"
#include "viewpoint.h"

#include <stdio.h>
#include <stdlib.h>

static const spr_pixel_kind pixel_kinds[LAYER_COUNT] = {
    [LAYER_COLOUR] = SPR_PIXEL_RGBA, [AOV_ALPHA] = SPR_PIXEL_ALPHA,
    [AOV_DEPTH] = SPR_PIXEL_LENGTH,  [AOV_DISTANCE] = SPR_PIXEL_LENGTH,
    [AOV_NORMAL] = SPR_PIXEL_NORMAL, [AOV_INSTANCE] = SPR_PIXEL_ID,
    [AOV_PRIMITIVE] = SPR_PIXEL_ID,
};

static bool is_wanted(const cli_frame *frame, int layer) {
    return layer == LAYER_COLOUR || frame->options->aovs[layer];
}

static size_t pixel_count(const cli_frame *frame) {
    return (size_t)frame->options->size[0] * (size_t)frame->options->size[1];
}

/* The depth of a.png goes to a.depth.png. */
static spr_status name_layer(cli_frame *frame, int layer, const char *path, spr_error *error) {
    char *name = NULL;
    if (layer == LAYER_COLOUR) {
        name = strdup(path);
    } else {
        const char *extension = strrchr(path, '.'), *label = choice_at(AOV_NAMES, layer);
        if (!extension)
            return spr_fail(error, SPR_BAD_ARGUMENT, "--aov writes several files, and %s is one",
                            path);
        if (asprintf(&name, "%.*s.%.*s%s", (int)(extension - path), path, (int)strcspn(label, "|"),
                     label, extension) < 0)
            name = NULL;
    }
    frame->paths[layer] = name;
    if (!name) return spr_fail(error, SPR_NO_MEMORY, "out of memory");
    return path_check_output(name, frame->options, error);
}

spr_status frame_plan(cli_frame *frame, const char *path, const cli_options *options,
                      spr_error *error) {
    *frame = (cli_frame){.options = options, .format = SPR_IMAGE_PNG};
    SPR_TRY(viewpoint_check(options, error));
    if (!path) return SPR_OK;
    if (!path_is_device(path)) SPR_TRY(spr_image_format_of(path, &frame->format, error));
    if (frame->format == SPR_IMAGE_JPEG && options->background.transparent)
        return spr_fail(error, SPR_BAD_ARGUMENT, "%s: a JPEG cannot be transparent; use .png",
                        path);
    for (int layer = LAYER_COLOUR; layer >= 0; layer--)
        if (is_wanted(frame, layer)) SPR_TRY(name_layer(frame, layer, path, error));
    return SPR_OK;
}

spr_status frame_allocate(cli_frame *frame, spr_device *device, spr_memory memory,
                          spr_error *error) {
    cli_buffer *layers = frame->layers;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        if (!is_wanted(frame, layer)) continue;
        SPR_TRY(buffer_create(&layers[layer], device, layer == AOV_ALPHA ? SPR_HOST_MEMORY : memory,
                              pixel_count(frame) * spr_pixel_bytes(pixel_kinds[layer]), error));
    }

    spr_render_def *def = &frame->def;
    *def = spr_render_def_default();
    def->look = frame->options->look == LOOK_RAY ? SPR_LOOK_RAY : SPR_LOOK_RASTER;
    memcpy(def->background, frame->options->background.rgb, sizeof def->background);
    def->walk.k = frame->options->k;
    def->memory = memory;
    def->rgba = layers[LAYER_COLOUR].data;
    def->depth = layers[AOV_DEPTH].data;
    def->distance = layers[AOV_DISTANCE].data;
    def->normal = layers[AOV_NORMAL].data;
    def->instance = layers[AOV_INSTANCE].data;
    def->primitive = layers[AOV_PRIMITIVE].data;
    return SPR_OK;
}

static spr_status fetch_layers(cli_frame *frame, spr_error *error) {
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        SPR_TRY(buffer_fetch(&frame->layers[layer], error));
    /* The library has no output for alpha alone. */
    const float *rgba = frame->layers[LAYER_COLOUR].host;
    float *alpha = frame->layers[AOV_ALPHA].host;
    for (size_t i = 0; alpha && i < pixel_count(frame); i++) alpha[i] = rgba[4 * i + 3];
    return SPR_OK;
}

static spr_status write_layer(const cli_frame *frame, int layer, spr_output **output,
                              spr_error *error) {
    const cli_options *options = frame->options;
    const spr_image image = {.width = options->size[0],
                             .height = options->size[1],
                             .kind = pixel_kinds[layer],
                             .pixels = frame->layers[layer].host,
                             .transparent = options->background.transparent};
    SPR_TRY(spr_output_open(frame->paths[layer], output, error));
    return spr_image_write(*output, frame->format, &image, error);
}

spr_status frame_save(cli_frame *frame, spr_error *error) {
    spr_output *outputs[LAYER_COUNT] = {0};
    size_t count = 0;
    spr_status status = fetch_layers(frame, error);
    for (int layer = 0; layer < LAYER_COUNT && status == SPR_OK; layer++)
        if (frame->paths[layer]) status = write_layer(frame, layer, &outputs[count++], error);
    return spr_output_finish(outputs, count, status, error);
}

void frame_release(cli_frame *frame) {
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        buffer_release(&frame->layers[layer]);
        free(frame->paths[layer]);
    }
}

spr_status frame_produce(cli_frame *frame, const cli_stage *stage, const spr_camera *camera,
                         spr_error *error) {
    SPR_TRY(frame_allocate(frame, stage->device, SPR_HOST_MEMORY, error));
    frame->def.progress = console_progress("Rendering");
    SPR_TRY(spr_render(stage->scene, camera, &frame->def, error));
    SPR_TRY(frame_save(frame, error));
    console_note("Wrote %s: %dx%d, %zu splats, %.2f s (%s)", frame->paths[LAYER_COLOUR],
                 camera->width, camera->height, spr_scene_get_info(stage->scene)->splats,
                 console_seconds(), stage_device_name(stage));
    for (int layer = 0; layer < AOV_COUNT; layer++)
        if (frame->paths[layer]) console_note("Wrote %s", frame->paths[layer]);
    return SPR_OK;
}
