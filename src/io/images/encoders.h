/* The formats that are for looking at. */
#ifndef SPLATRAY_IO_IMAGES_ENCODERS_H
#define SPLATRAY_IO_IMAGES_ENCODERS_H

#include "io/images/display.h"

spr_status spr_png_encode(spr_output *output, const spr_display *display, spr_error *error);
spr_status spr_jpeg_encode(spr_output *output, const spr_display *display, spr_error *error);

#endif
