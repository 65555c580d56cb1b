/* Turns splats into the pixels and tables of a SOG. */
#ifndef SPLATRAY_IO_SPLATS_SOG_ENCODE_H
#define SPLATRAY_IO_SPLATS_SOG_ENCODE_H

#include "io/splats/arrays.h"
#include "io/splats/sog.h"

typedef struct spr_sog_picture {
    size_t width, height;
    spr_sog_pixel *pixels; /* NULL for an image that the SOG does not have */
} spr_sog_picture;

typedef struct spr_sog_encoded {
    int version;
    size_t palette_size;
    float most_opacity;
    float position_min[3], position_max[3];
    float scales[256], dc[256], coefficients[256]; /* codebooks */
    spr_sog_picture pictures[SPR_SOG_IMAGE_COUNT];
} spr_sog_encoded;

/* `sog` starts as zeros. The caller frees the pixels, even after a failure. */
spr_status spr_sog_encode(const spr_splats *splats, spr_sog_encoded *sog, spr_error *error);

#endif
