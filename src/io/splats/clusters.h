/* Vector quantisation, for SOG's codebooks and palette. */
#ifndef SPLATRAY_IO_SPLATS_CLUSTERS_H
#define SPLATRAY_IO_SPLATS_CLUSTERS_H

#include "io/splats/arrays.h"

typedef struct spr_clusters {
    size_t count;
    float *centres;   /* count x width */
    uint32_t *labels; /* for each point, in the order that they came in */
} spr_clusters;

/* Groups `count` points of `width` floats, at most SPR_MAX_REST_FLOATS, into at most `limit`
 * clusters. `points` is left shuffled. The result does not depend on the number of threads. The
 * caller frees both arrays, even after a failure. */
spr_status spr_cluster(float *points, size_t count, size_t width, size_t limit,
                       spr_clusters *clusters, spr_error *error);

#endif
