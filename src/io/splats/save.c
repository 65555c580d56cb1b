/* Chooses a writer by the file's extension. */
#include "io/splats/formats.h"

typedef struct {
    const char *extension, *name;
    spr_status (*write)(spr_output *output, const spr_splats *splats, spr_error *error);
} writer;

static const writer writers[] = {
    {".ply", "PLY", spr_write_ply},
};

static spr_status choose_writer(const char *path, const spr_splats *splats, const writer **chosen,
                                spr_error *error) {
    if (!path || !splats) return SPR_FAIL(error, SPR_BAD_ARGUMENT, "path or splats is NULL");
    for (*chosen = writers; *chosen < writers + sizeof writers / sizeof *writers; ++*chosen)
        if (spr_has_extension(path, (*chosen)->extension)) return SPR_OK;
    return SPR_FAIL(error, SPR_BAD_ARGUMENT, "%s: splats can be written as .ply", path);
}

spr_status spr_splats_save(const char *path, const spr_splats *splats, spr_error *error) {
    const writer *format;
    spr_output *output;
    SPR_TRY(choose_writer(path, splats, &format, error));
    SPR_TRY(spr_output_open(path, &output, error));
    return spr_output_finish(&output, 1, format->write(output, splats, error), error);
}
