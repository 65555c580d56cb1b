#include "io/placing/looks.h"

#include "io/input_file.h"
#include "io/input_limits.h"

#include <math.h>
#include <stdlib.h>

/* A texture carries its wrapping and its cutoff, so an image needs one for each way it is used. */
struct spr_image_uses {
    int count;
    struct {
        spr_model_wrap wrap[2];
        float cutoff;
        const spr_texture *texture;
    } ways[SPR_MAX_IMAGE_USES];
};

static spr_material material_from(const spr_model_material *source) {
    spr_material material = spr_material_default();
    /* Without its texture, which is mostly black, the emission would cover the whole part. */
    const float strength =
        source->textures[SPR_MODEL_EMISSIVE].image ? 0 : source->emissive_strength;
    for (int c = 0; c < 3; c++) {
        material.base_color[c] = source->base_color[c];
        material.emissive[c] = source->emissive[c] * strength;
    }
    material.unlit = source->unlit;
    return material;
}

spr_status spr_looks_open(spr_looks *looks, spr_error *error) {
    const spr_model *model = looks->model;
    looks->uses = calloc(model->image_count + 1, sizeof *looks->uses);
    if (!looks->uses) return SPR_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < model->material_count; i++) {
        const spr_material material = material_from(&model->materials[i]);
        uint32_t handle;
        SPR_TRY(spr_scene_add_materials(looks->scene, &material, 1, &handle, error));
        if (i == 0) looks->first_material = handle;
    }
    return SPR_OK;
}

void spr_looks_close(spr_looks *looks) { free(looks->uses); }

static void tint_by_mean_colour(const spr_model_part *part, spr_material *material) {
    const size_t corners = 3 * part->triangle_count;
    double sum[3] = {0};
    for (size_t corner = 0; corner < corners; corner++) {
        float colour[4];
        spr_model_read_vertex(&part->colors, spr_model_part_index(part, corner), colour);
        for (int c = 0; c < 3; c++) sum[c] += fminf(fmaxf(colour[c], 0), 1);
    }
    for (int c = 0; c < 3; c++) material->base_color[c] *= (float)(sum[c] / (double)corners);
}

/* What the texture's own alpha must reach. */
static float cutoff_of(const spr_model_material *source) {
    if (source->alpha_mode == SPR_MODEL_OPAQUE) return 0;
    const float cutoff = source->alpha_mode == SPR_MODEL_BLEND ? 0.5f : source->alpha_cutoff;
    return cutoff > 0 ? cutoff / source->base_color[3] : 0;
}

static spr_status use_image(spr_looks *looks, const spr_model_texture *source, float cutoff,
                            const spr_texture **texture, spr_error *error) {
    static const spr_wrap wraps[] = {[SPR_MODEL_REPEAT] = SPR_REPEAT,
                                     [SPR_MODEL_CLAMP] = SPR_CLAMP,
                                     [SPR_MODEL_MIRROR] = SPR_MIRROR};
    const spr_model_image *image = source->image;
    spr_image_uses *uses = &looks->uses[image - looks->model->images];
    for (int i = 0; i < uses->count; i++) {
        *texture = uses->ways[i].texture;
        if (uses->ways[i].cutoff == cutoff &&
            memcmp(uses->ways[i].wrap, source->wrap, sizeof source->wrap) == 0)
            return SPR_OK;
    }
    if (uses->count == SPR_MAX_IMAGE_USES)
        return SPR_FAIL(error, SPR_OVER_LIMIT,
                        "the image \"%.80s\" is used with over %d wrappings and alpha cutoffs",
                        image->name, SPR_MAX_IMAGE_USES);

    spr_texture_def def = spr_texture_def_default();
    def.width = image->width, def.height = image->height, def.rgba = image->rgba;
    def.wrap[0] = wraps[source->wrap[0]], def.wrap[1] = wraps[source->wrap[1]];
    def.alpha_cutoff = cutoff;
    SPR_TRY(spr_scene_add_texture(looks->scene, &def, texture, error));
    memcpy(uses->ways[uses->count].wrap, source->wrap, sizeof source->wrap);
    uses->ways[uses->count].cutoff = cutoff;
    uses->ways[uses->count++].texture = *texture;
    return SPR_OK;
}

spr_status spr_looks_of_part(spr_looks *looks, const spr_model_part *part, spr_part_look *look,
                             spr_error *error) {
    const spr_model_material *source = &looks->model->materials[part->material];
    const float cutoff = cutoff_of(source);
    *look = (spr_part_look){looks->first_material + part->material, NULL, cutoff > 1};
    if (look->is_hidden) return SPR_OK;
    if (part->colors.data) {
        spr_material tinted = material_from(source);
        tint_by_mean_colour(part, &tinted);
        SPR_TRY(spr_scene_add_materials(looks->scene, &tinted, 1, &look->material, error));
    }
    const spr_model_texture *base = &source->textures[SPR_MODEL_BASE_COLOR];
    return base->image ? use_image(looks, base, cutoff, &look->texture, error) : SPR_OK;
}

void spr_looks_map_texture(const spr_looks *looks, const spr_model_part *part,
                           const spr_texture *texture, spr_textured_triangle *triangles) {
    const spr_model_texture *base =
        &looks->model->materials[part->material].textures[SPR_MODEL_BASE_COLOR];
    for (size_t i = 0; i < part->triangle_count; i++) {
        triangles[i].texture = texture;
        for (size_t corner = 0; corner < 3; corner++) {
            float uv[4];
            spr_model_read_vertex(&part->texcoords[base->texcoord],
                                  spr_model_part_index(part, 3 * i + corner), uv);
            for (int axis = 0; axis < 2; axis++) {
                const float *row = base->uv_transform[axis];
                triangles[i].uv[corner][axis] = row[0] * uv[0] + row[1] * uv[1] + row[2];
            }
        }
    }
}
