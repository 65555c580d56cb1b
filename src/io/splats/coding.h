/* Formulas that several splat formats share. */
#ifndef SPLATRAY_IO_SPLATS_CODING_H
#define SPLATRAY_IO_SPLATS_CODING_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define SPR_SH_C0 0.28209479177387814f
#define SPR_SQRT2 1.41421356237309505f

/* Stands in for infinity where a logit or a log scale is written. */
#define SPR_LOG_LIMIT 20.0f

enum { SPR_MAX_REST_FLOATS = 72 };

/* Coefficients beyond the constant one, each of which is three floats. */
static inline size_t spr_rest_count(int degree) { return (size_t)degree * (size_t)(degree + 2); }

/* The degree that has this many coefficients, or -1. */
static inline int spr_degree_of(size_t rest_count) {
    int degree = 4;
    while (degree >= 0 && spr_rest_count(degree) != rest_count) degree--;
    return degree;
}

static inline float spr_lerp(float a, float b, float t) { return a + (b - a) * t; }

static inline float spr_clamp(float value, float least, float most) {
    return fminf(fmaxf(value, least), most);
}

static inline uint8_t spr_round_to_byte(float value) {
    return (uint8_t)(spr_clamp(value, 0, 255) + 0.5f);
}

static inline float spr_sigmoid(float logit) { return 1 / (1 + expf(-logit)); }

static inline float spr_finite_log(float scale) { return scale > 0 ? logf(scale) : -SPR_LOG_LIMIT; }

static inline float spr_dc_from_colour(float colour) { return (colour - 0.5f) / SPR_SH_C0; }

static inline void spr_unpack_rgba(const uint8_t rgba[4], float dc[3], float *opacity) {
    for (int i = 0; i < 3; i++) dc[i] = spr_dc_from_colour((float)rgba[i] / 255);
    *opacity = (float)rgba[3] / 255;
}

/* "Smallest three": a unit quaternion without its largest component, which is made positive. */
typedef struct spr_smallest_three {
    unsigned dropped;
    float kept[3];
} spr_smallest_three;

static inline void spr_unpack_smallest_three(spr_smallest_three packed, float quaternion[4]) {
    float left = 1;
    for (unsigned i = 0; i < 3; i++) {
        quaternion[i + (i >= packed.dropped)] = packed.kept[i];
        left -= packed.kept[i] * packed.kept[i];
    }
    quaternion[packed.dropped] = left > 0 ? sqrtf(left) : 0;
}

static inline spr_smallest_three spr_pack_smallest_three(const float quaternion[4]) {
    spr_smallest_three packed = {0};
    for (unsigned i = 1; i < 4; i++)
        if (fabsf(quaternion[i]) > fabsf(quaternion[packed.dropped])) packed.dropped = i;
    const float sign = copysignf(1, quaternion[packed.dropped]);
    for (unsigned i = 0; i < 3; i++) packed.kept[i] = sign * quaternion[i + (i >= packed.dropped)];
    return packed;
}

static inline void spr_quaternion_from_xyzw(const float xyzw[4], float wxyz[4]) {
    const float copy[4] = {xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
    for (int i = 0; i < 4; i++) wxyz[i] = copy[i];
}

static inline void spr_quaternion_to_xyzw(const float wxyz[4], float xyzw[4]) {
    for (int i = 0; i < 4; i++) xyzw[i] = wxyz[(i + 1) % 4];
}

#endif
