/* The layout of a SOG, shared by its reader and its writer. Splat i is pixel i of each image. */
#ifndef SPLATRAY_IO_SPLATS_SOG_H
#define SPLATRAY_IO_SPLATS_SOG_H

#include <stdint.h>

typedef uint8_t spr_sog_pixel[4];

typedef enum spr_sog_image {
    SPR_SOG_MEANS_LOW,
    SPR_SOG_MEANS_HIGH,
    SPR_SOG_SCALES,
    SPR_SOG_QUATS,
    SPR_SOG_SH0,
    SPR_SOG_CENTROIDS, /* this and the next only above degree 0 */
    SPR_SOG_LABELS,
    SPR_SOG_IMAGE_COUNT,
} spr_sog_image;

enum {
    SPR_SOG_NEWEST_VERSION = 3,
    SPR_SOG_CENTROIDS_PER_ROW = 64,
    SPR_SOG_DROPPED_BASE = 252, /* before version 3: a rotation's alpha, less its dropped index */
    SPR_SOG_OPAQUE_BYTE = 204,  /* in version 3: opacity is (alpha / this)^2 */
    SPR_SOG_WRITTEN_PALETTE = 1 << 16, /* the most that version 2 can label */
};

#define SPR_SOG_MOST_OPACITY 1.5625f

#endif
