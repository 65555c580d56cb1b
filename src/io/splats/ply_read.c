/* The PLY of 3D Gaussian splatting, and the variants that other trainers write. */
#include "io/splats/formats.h"
#include "io/splats/ply_columns.h"

#include <stdlib.h>
#include <strings.h>

typedef struct {
    spr_ply_column centre[3], scale[3], rotation[4], opacity, colour[3];
    spr_ply_column rest[SPR_MAX_REST_FLOATS];
    spr_ply_column filter; /* Mip-Splatting's; optional */
    bool colour_is_rgb, opacity_is_linear;
    spr_splats *splats;
} layout;

static void read_comments(const spr_ply *ply, spr_splats *splats) {
    static const char *const antialiasing[][2] = {
        {"SplatRenderMode: ", "mip"}, {"postshot.anti_aliasing=", "1"}, {"antialiased ", "1"}};
    static const char vertical[] = "Vertical Axis: ";
    const char *end = ply->comments + ply->comments_size;
    for (const char *comment = ply->comments; comment < end; comment += strlen(comment) + 1) {
        for (size_t i = 0; i < sizeof antialiasing / sizeof *antialiasing; i++) {
            const size_t length = strlen(antialiasing[i][0]);
            if (strncasecmp(comment, antialiasing[i][0], length) == 0)
                splats->antialiased = strcasecmp(comment + length, antialiasing[i][1]) == 0;
        }
        if (strncasecmp(comment, vertical, strlen(vertical)) != 0) continue;
        /* Those who write "y" mean the usual axes, in which y points down. */
        const char *axis = comment + strlen(vertical);
        if (strcasecmp(axis, "z") == 0) spr_splats_set_up(splats, 2, 1, true);
        if (strcasecmp(axis, "y") == 0) spr_splats_set_up(splats, 1, -1, true);
    }
}

static spr_status find_layout(const spr_ply *ply, const spr_ply_element *vertices, layout *found,
                              spr_error *error) {
    spr_ply_missing missing = {""};
    spr_ply_find_columns(vertices, "x y z", found->centre, &missing);
    found->colour_is_rgb = !spr_ply_find_scalar(vertices, "f_dc_0") &&
                           spr_ply_find_columns(vertices, "red green blue", found->colour, NULL);
    if (!found->colour_is_rgb)
        spr_ply_find_columns(vertices, "f_dc_0 f_dc_1 f_dc_2", found->colour, &missing);
    found->opacity_is_linear =
        spr_ply_find_columns(vertices, "opacity_linear", &found->opacity, NULL);
    if (!found->opacity_is_linear)
        spr_ply_find_columns(vertices, "opacity", &found->opacity, &missing);
    spr_ply_find_columns(vertices, "scale_0 scale_1", found->scale, &missing);
    spr_ply_find_columns(vertices, "rot_0 rot_1 rot_2 rot_3", found->rotation, &missing);
    found->scale[2] = spr_ply_find_scalar(vertices, "scale_2"); /* 2D Gaussians have none */
    found->filter = spr_ply_find_scalar(vertices, "filter_3D");

    if (!missing.names[0]) return SPR_OK;
    if (found->scale[0] || found->rotation[0])
        return SPR_DAMAGED(error, "the splats lack the properties%s", missing.names);
    const spr_ply_element *faces = spr_ply_find_element(ply, "face");
    return SPR_FAIL(error, SPR_UNSUPPORTED, "a %s, not Gaussian splats: it has no%s",
                    faces && faces->count ? "mesh" : "point cloud", missing.names);
}

/* Mip-Splatting blurs each splat by a Gaussian, and dims it to keep its total. */
static void apply_filter(float width, float scale[3], float *opacity) {
    for (int i = 0; i < 3; i++) {
        const float blurred = hypotf(scale[i], width);
        if (blurred > 0) *opacity *= scale[i] / blurred;
        scale[i] = blurred;
    }
}

static void take_rows(void *user, const spr_ply_rows *rows) {
    const layout *columns = user;
    spr_splats *splats = columns->splats;
    spr_ply_gather_columns(rows, columns->centre, 3, splats->centres);
    spr_ply_gather_columns(rows, columns->scale, 3, splats->scales);
    spr_ply_gather_columns(rows, columns->rotation, 4, splats->rotations);
    spr_ply_gather_columns(rows, &columns->opacity, 1, splats->opacities);
    spr_ply_gather_columns(rows, columns->colour, 3, splats->sh_dc);
    spr_ply_gather_columns(rows, columns->rest, spr_rest_floats(splats), splats->sh_rest);

    const uint8_t *row = rows->bytes;
    for (size_t i = rows->first; i < rows->first + rows->count; i++, row += rows->row_size) {
        float *scale = splats->scales + 3 * i, *opacity = splats->opacities + i;
        float *dc = splats->sh_dc + 3 * i;
        for (int c = 0; c < 3; c++) scale[c] = columns->scale[c] ? expf(scale[c]) : 0;
        if (!columns->opacity_is_linear) *opacity = spr_sigmoid(*opacity);
        for (int c = 0; columns->colour_is_rgb && c < 3; c++)
            dc[c] =
                spr_dc_from_colour(dc[c] / (float)spr_scalar_full_scale(columns->colour[c]->type));
        if (columns->filter) {
            const double width =
                spr_scalar_load(columns->filter->type, row + columns->filter->offset);
            apply_filter((float)width, scale, opacity);
        }
    }
    spr_splats_settle(splats, rows->first, rows->first + rows->count);
}

/* Whether every stored logit is from 0 to 1 and every stored log scale is positive, which is what
 * comes of saving opacities and scales in their place. */
static bool seems_activated_twice(const spr_splats *splats) {
    enum { FEWEST_TO_TELL = 100 };
    const float most_opaque = spr_sigmoid(1);
    for (size_t i = 0; i < splats->count; i++)
        if (!(splats->opacities[i] >= 0.5f && splats->opacities[i] <= most_opaque) ||
            splats->scales[3 * i] < 1 || splats->scales[3 * i + 1] < 1)
            return false;
    return splats->count >= FEWEST_TO_TELL;
}

static spr_status read_vertices(spr_loading *loading, const spr_ply *ply) {
    spr_splats *splats = loading->splats;
    const spr_ply_element *vertices = spr_ply_find_element(ply, "vertex");
    if (!vertices) return SPR_DAMAGED(loading->error, "the PLY has no vertex element");
    read_comments(ply, splats);
    if (spr_ply_find_scalar(vertices, "packed_position"))
        return spr_read_compressed_ply(loading, ply, vertices);

    layout columns = {.splats = splats};
    int sh_degree;
    SPR_TRY(find_layout(ply, vertices, &columns, loading->error));
    SPR_TRY(spr_ply_find_harmonics(vertices, columns.rest, &sh_degree, loading->error));
    SPR_TRY(spr_loading_allocate(loading, vertices->count, sh_degree));
    SPR_TRY(spr_ply_read(ply, vertices, loading->def.threads, take_rows, &columns, loading->error));
    splats->format = "PLY";
    splats->antialiased |= columns.filter != NULL;
    if (seems_activated_twice(splats))
        splats->warning = "the file seems to hold scales and opacities where their logs and logits "
                          "belong, so the splats are huge and will be slow to draw";
    return SPR_OK;
}

spr_status spr_read_ply(spr_loading *loading) {
    spr_ply *ply;
    spr_status status = spr_ply_open(loading->input, &ply, loading->error);
    if (status == SPR_OK) status = read_vertices(loading, ply);
    free(ply);
    return status;
}
