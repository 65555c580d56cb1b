/* One sound file of every kind, for the tests that treat them all alike. */
#ifndef SPLATRAY_TESTS_FORMATS_SHELF_H
#define SPLATRAY_TESTS_FORMATS_SHELF_H

#include "support.h"

typedef struct {
    const char *path;   /* to load; NULL ends the list */
    const char *victim; /* to damage: the same file, or one that it refers to */
    size_t padding;     /* bytes at the victim's end that mean nothing */
} specimen;

/* Writes them into the scratch folder, the first time that it is called. */
const specimen *stock_shelf(void);

#endif
