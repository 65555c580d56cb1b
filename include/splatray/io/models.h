/* Mesh files, as plain data: meshes, where they stand, and what they are made of. Include
 * <splatray/io.h>. All that a model points to lives until it is released. */
#ifndef SPLATRAY_IO_MODELS_H
#define SPLATRAY_IO_MODELS_H

#include <splatray/io/splats.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Geometry ---- */

enum { SPR_MODEL_TEXCOORD_SETS = 2 };

/* One or more triangles of one material, counter-clockwise from the front. Vertices stay as the
 * file stores them, so each array has its own format, and its stride is never 0. An array that is
 * absent has no data; the others have as many elements as `positions`. */
typedef struct spr_model_part {
    size_t triangle_count;
    const void *indices; /* three a triangle: packed, aligned, and all below positions.count */
    spr_index_format index_format;
    spr_vertices positions;
    spr_vertices normals;                            /* not always of unit length */
    spr_vertices texcoords[SPR_MODEL_TEXCOORD_SETS]; /* (0, 0) is the image's top left corner */
    spr_vertices colors;                             /* linear r g b; with 4 components, alpha */
    uint32_t material;                               /* always one of the model's */
} spr_model_part;

/* The vertex at a corner, counting three corners a triangle. */
static inline size_t spr_model_part_index(const spr_model_part *part, size_t corner) {
    if (part->index_format == SPR_INDEX32) return ((const uint32_t *)part->indices)[corner];
    return part->index_format == SPR_INDEX16 ? ((const uint16_t *)part->indices)[corner] : corner;
}

typedef struct spr_model_mesh {
    const char *name;            /* names are "" where the file has none */
    const spr_model_part *parts; /* at least one */
    size_t part_count;
    size_t triangle_count;
} spr_model_mesh;

typedef struct spr_model_instance {
    const char *name; /* of its node */
    uint32_t mesh;
    spr_transform to_world; /* finite and invertible. A mirror makes the front clockwise */
} spr_model_instance;

/* ---- Materials ---- */

typedef struct spr_model_image {
    const char *name;
    int width, height;
    const uint8_t *rgba; /* packed rows, top first, not premultiplied */
} spr_model_image;

typedef enum spr_model_wrap {
    SPR_MODEL_REPEAT,
    SPR_MODEL_CLAMP,
    SPR_MODEL_MIRROR,
} spr_model_wrap;

typedef struct spr_model_texture {
    const spr_model_image *image; /* NULL: there is none, or it could not be read */
    int texcoord;                 /* which of a part's sets */
    float uv_transform[2][3];     /* the image is sampled at this times (u, v, 1) */
    spr_model_wrap wrap[2];       /* along u, and along v */
    bool is_nearest;              /* magnified without blending */
} spr_model_texture;

/* What a texture multiplies, and with which of its channels. */
typedef enum spr_model_slot {
    SPR_MODEL_BASE_COLOR,         /* sRGB in r g b, and alpha */
    SPR_MODEL_METALLIC_ROUGHNESS, /* roughness in g, metallic in b */
    SPR_MODEL_NORMAL,             /* in tangent space */
    SPR_MODEL_EMISSIVE,           /* sRGB */
    SPR_MODEL_SPECULAR,           /* a */
    SPR_MODEL_SPECULAR_COLOR,     /* sRGB */
    SPR_MODEL_TRANSMISSION,       /* r */
    SPR_MODEL_THICKNESS,          /* g */
    SPR_MODEL_SLOT_COUNT,
} spr_model_slot;

typedef enum spr_model_alpha {
    SPR_MODEL_OPAQUE,
    SPR_MODEL_MASK,
    SPR_MODEL_BLEND,
} spr_model_alpha;

/* With glTF's names, meanings and ranges. Colours are linear. */
typedef struct spr_model_material {
    const char *name;
    float base_color[4];
    float metallic, roughness;
    float normal_scale;
    float emissive[3], emissive_strength; /* either may exceed 1 */
    float specular, specular_color[3];
    float transmission, ior;
    float thickness; /* 0: a thin wall. Otherwise the mesh bounds a solid */
    float attenuation_color[3], attenuation_distance; /* the distance may be infinite */
    spr_model_alpha alpha_mode;
    float alpha_cutoff;
    bool double_sided, unlit;
    spr_model_texture textures[SPR_MODEL_SLOT_COUNT];
} spr_model_material;

/* ---- Models ---- */

/* It holds only what the file's default scene uses, and at least one triangle. */
typedef struct spr_model {
    const spr_model_mesh *meshes;
    const spr_model_instance *instances;
    const spr_model_material *materials;
    const spr_model_image *images;
    const char *const *warnings; /* each one line, such as a texture that is missing */
    size_t mesh_count, instance_count, material_count, image_count, warning_count;
    size_t triangle_count; /* with instancing */
    spr_box bounds;        /* of the triangles' finite corners, in world space */
    float up[3];           /* what the file or its format states, else the usual */
    bool up_is_stated;
    const char *format; /* for people to read, such as "glTF" */
} spr_model;

/* `def` may be NULL; its `threads` and `max_bytes` apply. Splats in the file are left out.
 * OBJ, FBX, STL and DAE are parsed in a child process, which the call forks and waits for. */
SPR_API spr_status spr_model_load(const char *path, const spr_load_def *def, spr_model **model,
                                  spr_error *error);
SPR_API void spr_model_release(spr_model *model);

/* Element `index` of any of a part's arrays, as floats. Absent components are 0, 0, 0 and 1. */
SPR_API void spr_model_read_vertex(const spr_vertices *vertices, size_t index, float value[4]);

/* ---- Into a scene ---- */

typedef struct spr_model_def {
    size_t size;
    size_t count;                  /* of copies, which share their geometries and materials */
    const spr_transform *to_world; /* for each copy, applied after the model's own; may be NULL */
    const int32_t *ids; /* for each copy, what hits on it report; NULL: each instance's index */
    uint32_t mask;
    spr_progress progress;
} spr_model_def;

static inline spr_model_def spr_model_def_default(void) {
    spr_model_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.count = 1;
    def.mask = UINT32_MAX;
    return def;
}

/* The rest follow these in the model's order, and instances copy by copy. */
typedef struct spr_model_handles {
    uint32_t first_instance, first_material;
} spr_model_handles;

/* Builds the meshes on the scene's `device`, and adds their materials, textures and instances. The
 * model is not needed afterwards. `def` and `handles` may be NULL. */
SPR_API spr_status spr_scene_add_model(spr_scene *scene, spr_device *device, const spr_model *model,
                                       const spr_model_def *def, spr_model_handles *handles,
                                       spr_error *error);

/* ---- Telling files apart ---- */

/* Which loaders a path is for. A glTF may be for both. */
typedef struct spr_contents {
    bool has_splats; /* spr_splats_load */
    bool has_meshes; /* spr_model_load */
} spr_contents;

/* Reads only a file's header, or a glTF's JSON. At least one flag is set, even for a missing or
 * damaged file, so that a loader gets to name the fault. */
SPR_API spr_contents spr_file_contents(const char *path);

#ifdef __cplusplus
}
#endif

#endif
