/* Textures, and the alpha test. */
#ifndef SPLATRAY_DETAIL_TEXTURE_H
#define SPLATRAY_DETAIL_TEXTURE_H

#include <splatray/detail/layout.h>

#include <math.h>

/* Its texels follow it, four bytes each. */
struct spr_texture {
    alignas(16) int32_t width;
    int32_t height;
    uint8_t wrap[2];
    float alpha_cutoff;
};

/* The two texels about a coordinate, and the share of the second. */
typedef struct spr_taps {
    int at[2];
    float share;
} spr_taps;

SPR_DETAIL_INLINE spr_taps spr_taps_of(float coordinate, int size, int wrap) {
    if (wrap == SPR_REPEAT) coordinate -= floorf(coordinate);
    if (wrap == SPR_MIRROR) coordinate = 1 - fabsf(coordinate - 2 * floorf(0.5f * coordinate) - 1);
    /* This also makes a NaN harmless. */
    const float position =
        (coordinate > 0 ? coordinate < 1 ? coordinate : 1 : 0) * (float)size + 0.5f;
    const int second = (int)position;
    spr_taps taps = {{second - 1, second}, position - (float)second};
    if (second == 0) taps.at[0] = wrap == SPR_REPEAT ? size - 1 : 0;
    if (second == size) taps.at[1] = wrap == SPR_REPEAT ? 0 : size - 1;
    return taps;
}

/* Filters channels `first` to 3 bilinearly, as stored, from 0 to 1. The triangle has a texture. */
SPR_DETAIL_INLINE void spr_texture_sample(const spr_textured_triangle *triangle, float u, float v,
                                          int first, float *rgba) {
    const spr_texture *texture = triangle->texture;
    spr_taps taps[2];
    for (int i = 0; i < 2; i++) {
        const float start = triangle->uv[0][i];
        const float coordinate =
            start + u * (triangle->uv[1][i] - start) + v * (triangle->uv[2][i] - start);
        taps[i] = spr_taps_of(coordinate, i ? texture->height : texture->width, texture->wrap[i]);
    }
    const uint8_t *texels = (const uint8_t *)(texture + 1);
    for (int channel = first; channel < 4; channel++) {
        float rows[2];
        for (int i = 0; i < 2; i++) {
            const uint8_t *row =
                texels + 4 * (size_t)taps[1].at[i] * (size_t)texture->width + channel;
            const float left = row[4 * taps[0].at[0]], right = row[4 * taps[0].at[1]];
            rows[i] = left + taps[0].share * (right - left);
        }
        rgba[channel] = (rows[0] + taps[1].share * (rows[1] - rows[0])) / 255;
    }
}

SPR_DETAIL_INLINE bool spr_alpha_test_passes(const spr_textured_triangle *triangle, float u,
                                             float v) {
    if (!triangle->texture || !(triangle->texture->alpha_cutoff > 0)) return true;
    float rgba[4];
    spr_texture_sample(triangle, u, v, 3, rgba);
    return rgba[3] >= triangle->texture->alpha_cutoff;
}

#endif
