#include "command.h"
#include "report.h"
#include "stage.h"

static bool is_empty(const spr_box *box) { return box->min[0] > box->max[0]; }

static json_t *bounds_as_json(const spr_box *box) {
    if (is_empty(box)) return json_null();
    return json_pack("[[fff][fff]]", box->min[0], box->min[1], box->min[2], box->max[0],
                     box->max[1], box->max[2]);
}

static json_t *files_as_json(const cli_stage *stage) {
    json_t *files = json_array();
    for (int i = 0; i < stage->source_count; i++) {
        const stage_source *source = &stage->sources[i];
        const spr_geometry_info *info = &source->splats;
        /* A path that is not UTF-8 has no JSON string, and becomes null. */
        json_array_append_new(files, json_pack("{so? ss sI si sb sI}", "path",
                                               json_string(source->path), "format", source->format,
                                               "splats", (json_int_t)info->splats, "sh_degree",
                                               info->sh_degree, "antialiased", source->antialiased,
                                               "triangles", (json_int_t)source->triangles));
    }
    return files;
}

static json_t *as_json(const cli_stage *stage) {
    const spr_scene_info *info = spr_scene_get_info(stage->scene);
    /* clang-format off */
    return json_pack("{sI sI si sI sI so s{sI sI sI sI} so}",
                     "splats", (json_int_t)info->splats,
                     "invalid_splats", (json_int_t)info->invalid_splats,
                     "sh_degree", info->sh_degree,
                     "triangles", (json_int_t)info->triangles,
                     "instances", (json_int_t)info->instances,
                     "bounds", bounds_as_json(&stage->bounds),
                     "bytes",
                         "accel", (json_int_t)info->bytes.accel,
                         "binding", (json_int_t)info->bytes.binding,
                         "materials", (json_int_t)info->bytes.materials,
                         "total", (json_int_t)info->bytes.total,
                     "files", files_as_json(stage));
    /* clang-format on */
}

/* The cost of each primitive is shown where all are of one kind. */
static void print_bytes(const char *label, size_t bytes, size_t splats, size_t triangles) {
    printf("%-10s %.1f MB", label, (double)bytes / 1e6);
    if (!splats != !triangles)
        printf(", %.1f bytes a %s", (double)bytes / (double)(splats + triangles),
               splats ? "splat" : "triangle");
    putchar('\n');
}

static void print_source(const stage_source *source) {
    printf("File       %s: %s", source->path, source->format);
    if (source->splats.splats || !source->triangles)
        printf(", %zu splats of degree %d%s", source->splats.splats, source->splats.sh_degree,
               source->antialiased ? ", antialiased" : "");
    if (source->triangles) printf(", %zu triangles", source->triangles);
    putchar('\n');
}

static void print_text(const cli_stage *stage) {
    size_t splats = 0, triangles = 0; /* that are stored */
    for (int i = 0; i < stage->source_count; i++) {
        const stage_source *source = &stage->sources[i];
        print_source(source);
        if (source->first != i) continue;
        splats += source->splats.splats;
        triangles += source->stored_triangles;
    }

    const spr_scene_info *info = spr_scene_get_info(stage->scene);
    printf("Instances  %zu\n", info->instances);
    if (info->splats || !info->triangles) {
        printf("Splats     %zu", info->splats);
        if (info->invalid_splats) printf(", %zu of them hidden", info->invalid_splats);
        putchar('\n');
    }
    if (info->triangles) printf("Triangles  %zu\n", info->triangles);
    const float *min = stage->bounds.min, *max = stage->bounds.max;
    if (!is_empty(&stage->bounds))
        printf("Bounds     %g,%g,%g to %g,%g,%g\n", min[0], min[1], min[2], max[0], max[1], max[2]);
    print_bytes("Trees", info->bytes.accel, splats, triangles);
    print_bytes("Memory", info->bytes.total, splats, triangles);
}

static spr_status run(const cli_options *options, spr_error *error) {
    cli_stage stage;
    spr_status status = stage_load(&stage, options, error);
    if (status == SPR_OK && options->json)
        status = report_print(as_json(&stage), error);
    else if (status == SPR_OK)
        print_text(&stage);
    stage_close(&stage);
    return status;
}

const cli_command info_command = {
    .name = "info",
    .synopsis = "SCENE...",
    .summary = "Show what is in a scene, and what it costs in memory",
    .details = "Counts include instancing; bytes count a file that is given twice only once.\n"
               "The bounds are those of the triangles and of the splats' centres. Trees include\n"
               "their leaves, and memory is all that the scene holds on the device.\n",
    .examples = "  splatray info garden.sog\n"
                "  splatray info room.ply chair.glb --json\n",
    .groups = OPTIONS_JSON | OPTIONS_LOADING | OPTIONS_TRAINING,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};
