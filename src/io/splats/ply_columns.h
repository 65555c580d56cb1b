/* Finds the properties that a kind of splat PLY needs, and reports all the absent ones at once. */
#ifndef SPLATRAY_IO_SPLATS_PLY_COLUMNS_H
#define SPLATRAY_IO_SPLATS_PLY_COLUMNS_H

#include "io/ply/ply.h"
#include "io/splats/arrays.h"

typedef const spr_ply_property *spr_ply_column;

typedef struct spr_ply_missing {
    char names[256]; /* each after a space */
} spr_ply_missing;

/* Finds a column for each word of `names`, and returns whether all are there. Those that are not
 * become NULL, and are added to `missing` if that is given. */
bool spr_ply_find_columns(const spr_ply_element *element, const char *names,
                          spr_ply_column *columns, spr_ply_missing *missing);

/* Finds the f_rest columns, and puts them in the order of `sh_rest`. */
spr_status spr_ply_find_harmonics(const spr_ply_element *element,
                                  spr_ply_column columns[SPR_MAX_REST_FLOATS], int *sh_degree,
                                  spr_error *error);

/* Fills `width` floats of `array` for each of the rows. */
void spr_ply_gather_columns(const spr_ply_rows *rows, const spr_ply_column *columns, size_t width,
                            float *array);

/* For a PLY whose `vertex` element has packed_position. */
spr_status spr_read_compressed_ply(spr_loading *loading, const spr_ply *ply,
                                   const spr_ply_element *vertices);

#endif
