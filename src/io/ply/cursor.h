/* Reads rows one after another, for the encodings in which a row's place cannot be computed. */
#ifndef SPLATRAY_IO_PLY_CURSOR_H
#define SPLATRAY_IO_PLY_CURSOR_H

#include "io/ply/ply.h"

#include <locale.h>

typedef struct spr_ply_cursor {
    const spr_ply *ply;
    size_t offset; /* in the input, of the next byte to be taken */
    char *window;  /* holds the input from window_start to window_end */
    size_t window_start, window_end;
    locale_t c_locale;
    spr_ply_list *kept; /* optional: takes each row's items of its property */
} spr_ply_cursor;

/* Starts at the first row. The caller closes the cursor, even after a failure. */
spr_status spr_ply_cursor_open(spr_ply_cursor *cursor, const spr_ply *ply, spr_error *error);
void spr_ply_cursor_close(spr_ply_cursor *cursor);

/* Packs the next row, which is number `index` of `element`. */
spr_status spr_ply_cursor_next(spr_ply_cursor *cursor, const spr_ply_element *element, size_t index,
                               uint8_t *row, spr_error *error);

/* Steps over the next row. A row of text is not parsed. */
spr_status spr_ply_cursor_skip(spr_ply_cursor *cursor, const spr_ply_element *element, size_t index,
                               uint8_t *scratch, spr_error *error);

#endif
