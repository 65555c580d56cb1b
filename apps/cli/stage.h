/* The device, and the scene that a command's operands make on it. */
#ifndef SPLATRAY_CLI_STAGE_H
#define SPLATRAY_CLI_STAGE_H

#include "options.h"

#include <splatray/io.h>

/* One for each operand. Its index is the id of all its instances. */
typedef struct stage_source {
    const char *path;
    const char *format;
    bool antialiased;
    spr_geometry_info splats; /* all zero if it has none */
    size_t triangles;         /* with instancing */
    size_t stored_triangles;  /* without */
    int first;                /* the first source of this file, which may be itself */
} stage_source;

typedef struct cli_stage {
    spr_device *device;
    spr_scene *scene;
    stage_source *sources;
    int source_count;
    spr_box bounds; /* of triangles and of splats' centres: tighter than the scene's own */
    spr_up_guess up;
    double load_seconds, build_seconds;
} cli_stage;

/* Makes the device and an empty scene. Call stage_close even if this or stage_load fails. */
spr_status stage_open(cli_stage *stage, const cli_options *options, spr_error *error);
/* Opens the stage, adds every operand and commits. */
spr_status stage_load(cli_stage *stage, const cli_options *options, spr_error *error);
void stage_close(cli_stage *stage);

spr_status stage_build(cli_stage *stage, const spr_splats *splats, const cli_options *options,
                       spr_geometry **geometry, spr_error *error);

/* Such as "avx2, 8 threads", or the GPU's model. Valid until the next call. */
const char *stage_device_name(const cli_stage *stage);

/* The options complete `def`. */
spr_status load_capture(const char *path, spr_load_def def, const cli_options *options,
                        spr_splats **splats, spr_error *error);
/* `others` counts further files that share in the total. */
void warn_of_invalid_splats(const char *path, int others, size_t count);

#endif
