/* Turns any kind of pixel into 8-bit or 16-bit colour to look at, a row at a time. */
#ifndef SPLATRAY_IO_IMAGES_DISPLAY_H
#define SPLATRAY_IO_IMAGES_DISPLAY_H

#include <splatray/io/images.h>

typedef struct spr_display {
    const spr_image *image;
    int channels;            /* 3; 4 with straight alpha; 1 for millimetres */
    int bits;                /* 8, or 16 with the high byte first */
    float log_near, log_far; /* the ends of the colour map for lengths */
    uint8_t *row;
} spr_display;

/* Returns false when out of memory. */
bool spr_display_begin(spr_display *display, const spr_image *image, spr_image_format format);
/* Valid until the next call. */
uint8_t *spr_display_row(const spr_display *display, int y);
void spr_display_end(spr_display *display);

#endif
