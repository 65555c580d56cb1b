/* The PLY container: a header that lists elements and their properties, then rows of each element.
 * It knows nothing of what the properties mean. */
#ifndef SPLATRAY_IO_PLY_PLY_H
#define SPLATRAY_IO_PLY_PLY_H

#include "io/input_file.h"
#include "io/input_limits.h"
#include "io/scalars.h"

typedef enum spr_ply_encoding {
    SPR_PLY_ASCII,
    SPR_PLY_LITTLE_ENDIAN,
    SPR_PLY_BIG_ENDIAN,
} spr_ply_encoding;

typedef struct spr_ply_property {
    const char *name;
    spr_scalar type; /* of a list, its items' */
    bool is_list;
    spr_scalar length_type; /* of a list */
    size_t offset;          /* of a scalar, in a packed row */
} spr_ply_property;

typedef struct spr_ply_element {
    const char *name;
    size_t count;
    const spr_ply_property *properties;
    size_t property_count;
    size_t row_size; /* of a packed row, which holds the scalars and leaves the lists out */
    bool has_lists;
} spr_ply_element;

typedef struct spr_ply {
    const spr_input *input;
    spr_ply_encoding encoding;
    size_t body; /* where the first row starts */
    size_t element_count, property_count, comments_size;
    spr_ply_element elements[SPR_MAX_PLY_ELEMENTS];
    spr_ply_property properties[SPR_MAX_PLY_PROPERTIES];
    char *comments; /* one string after another, with their words joined by single spaces */
    char header[];  /* what the names point into */
} spr_ply;

/* Reads the header, and checks that the input is long enough for the rows that it promises. The
 * caller frees `*ply`, even after a failure. */
spr_status spr_ply_open(const spr_input *input, spr_ply **ply, spr_error *error);

/* These return NULL for a name that is absent. */
const spr_ply_element *spr_ply_find_element(const spr_ply *ply, const char *name);
const spr_ply_property *spr_ply_find_scalar(const spr_ply_element *element, const char *name);
const spr_ply_property *spr_ply_find_list(const spr_ply_element *element, const char *name);

/* A few consecutive rows, packed and little-endian whatever the file's encoding. */
typedef struct spr_ply_rows {
    const uint8_t *bytes;
    size_t row_size;
    size_t first, count;
} spr_ply_rows;

typedef void (*spr_ply_rows_fn)(void *user, const spr_ply_rows *rows);

/* Hands all of an element's rows to `take`, in blocks that stay in the cache. The blocks may come
 * in any order, on several threads at once. */
spr_status spr_ply_read(const spr_ply *ply, const spr_ply_element *element, int threads,
                        spr_ply_rows_fn take, void *user, spr_error *error);

/* The same for a little-endian element with lists, on the guess that each row takes `row_size`
 * bytes. Rows come as stored, lists included, and `take` must check the guess. */
spr_status spr_ply_read_stored(const spr_ply *ply, const spr_ply_element *element, size_t row_size,
                               int threads, spr_ply_rows_fn take, void *user, spr_error *error);

/* One row's items of a list property. */
typedef struct spr_ply_list {
    const spr_ply_property *property;
    size_t length;
    double items[SPR_MAX_PLY_LIST_LENGTH];
} spr_ply_list;

typedef spr_status (*spr_ply_list_fn)(void *user, const spr_ply_list *list, spr_error *error);

/* Hands each row's list to `take`, in order. `list` comes with its property set. */
spr_status spr_ply_read_lists(const spr_ply *ply, const spr_ply_element *element,
                              spr_ply_list *list, spr_ply_list_fn take, void *user,
                              spr_error *error);

/* Puts the row's place after the message of a failure, and returns `status`. */
spr_status spr_ply_blame_row(const spr_ply_element *element, size_t index, spr_status status,
                             spr_error *error);

/* Writes row i's `property` to array[i * step], where i counts from the element's first row. */
static inline void spr_ply_gather(const spr_ply_rows *rows, const spr_ply_property *property,
                                  float *array, size_t step) {
    spr_scalars_to_floats(property->type, rows->bytes + property->offset, rows->row_size,
                          rows->count, array + rows->first * step, step);
}

#endif
