/* One glTF primitive of KHR_gaussian_splatting, in its own coordinates. */
#ifndef SPLATRAY_IO_SPLATS_GLTF_PRIMITIVE_H
#define SPLATRAY_IO_SPLATS_GLTF_PRIMITIVE_H

#include "io/gltf/gltf.h"
#include "io/splats/spz.h"

#define SPR_GLTF_SPLATS "KHR_gaussian_splatting"
#define SPR_GLTF_SPZ "KHR_gaussian_splatting_compression_spz_2"
#define SPR_GLTF_OLD_SPZ "KHR_spz_gaussian_splats_compression"

/* The attributes of a splat, in one numbering. The harmonics follow the constant one in order. */
enum {
    SPR_GLTF_POSITION,
    SPR_GLTF_ROTATION,
    SPR_GLTF_SCALE,
    SPR_GLTF_OPACITY,
    SPR_GLTF_DC,
    SPR_GLTF_ATTRIBUTE_COUNT = SPR_GLTF_DC + 1 + SPR_MAX_REST_FLOATS / 3,
};

enum { SPR_GLTF_MAX_DEGREE = 3 }; /* of the specification; a fourth is read all the same */

typedef struct spr_gltf_attribute {
    char name[64];
    size_t width;
} spr_gltf_attribute;

spr_gltf_attribute spr_gltf_splat_attribute(size_t number);

typedef struct spr_gltf_splats {
    size_t count;
    int sh_degree;
    bool antialiased, is_linear;
    spr_spz spz;                                            /* if its bytes are set */
    spr_gltf_accessor attributes[SPR_GLTF_ATTRIBUTE_COUNT]; /* an absent one has no width */
    spr_gltf_accessor colours;                              /* early drafts' colour and opacity */
} spr_gltf_splats;

bool spr_gltf_holds_splats(const json_t *primitive);
/* Finds and checks the data, and decodes none of it. */
spr_status spr_gltf_splats_open(spr_gltf *gltf, const json_t *primitive, spr_gltf_splats *opened,
                                spr_error *error);
/* Fills and settles `splats`, which has the primitive's count and at least its degree. */
spr_status spr_gltf_splats_decode(spr_gltf_splats *primitive, int threads, spr_splats *splats,
                                  spr_error *error);

#endif
