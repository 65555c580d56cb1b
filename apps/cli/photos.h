/* The photographs that cameras name: finding them, and measuring pictures against them. */
#ifndef SPLATRAY_CLI_PHOTOS_H
#define SPLATRAY_CLI_PHOTOS_H

#include "frame.h"

#include <limits.h>

/* Makes a camera's image name relative and harmless: no drive, no "..", no control characters and
 * no image extension. The result may be empty. */
void photo_stem(const char *name, char stem[PATH_MAX]);

/* Looks in `folder` for the name, and then for ever shorter tails of it, with the usual extensions.
 */
bool photo_find(const char *folder, const char *name, char path[PATH_MAX]);

/* The PSNR in decibels of a frame's colour, clipped to 0..1. */
spr_status photo_compare(const char *path, const cli_frame *frame, double *decibels,
                         spr_error *error);

#endif
