#include "io/splats/ply_columns.h"

#include <stdio.h>

bool spr_ply_find_columns(const spr_ply_element *element, const char *names,
                          spr_ply_column *columns, spr_ply_missing *missing) {
    bool has_all = true;
    for (; *names; columns++) {
        char name[32];
        const size_t length = strcspn(names, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, names);
        names += length + (names[length] == ' ');
        *columns = spr_ply_find_scalar(element, name);
        has_all &= *columns != NULL;
        if (*columns || !missing) continue;
        const size_t used = strlen(missing->names);
        snprintf(missing->names + used, sizeof missing->names - used, " %s", name);
    }
    return has_all;
}

spr_status spr_ply_find_harmonics(const spr_ply_element *element,
                                  spr_ply_column columns[SPR_MAX_REST_FLOATS], int *sh_degree,
                                  spr_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < element->property_count; i++)
        count += strncmp(element->properties[i].name, "f_rest_", 7) == 0;
    *sh_degree = spr_degree_of(count / 3);
    if (*sh_degree < 0 || count % 3)
        return SPR_FAIL(error, SPR_UNSUPPORTED,
                        "%zu f_rest properties fit no degree of harmonics: 9, 24, 45 or 72 do",
                        count);
    /* The file has all of the red coefficients, then the green, then the blue. */
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "f_rest_%zu", i % 3 * (count / 3) + i / 3);
        columns[i] = spr_ply_find_scalar(element, name);
        if (!columns[i]) return SPR_DAMAGED(error, "the property %s is missing", name);
    }
    return SPR_OK;
}

void spr_ply_gather_columns(const spr_ply_rows *rows, const spr_ply_column *columns, size_t width,
                            float *array) {
    for (size_t i = 0; i < width; i++)
        if (columns[i]) spr_ply_gather(rows, columns[i], array + i, width);
}
