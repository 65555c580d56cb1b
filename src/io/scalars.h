/* The types of number that binary files hold, and their conversion to floats. */
#ifndef SPLATRAY_IO_SCALARS_H
#define SPLATRAY_IO_SCALARS_H

#include "io/bytes.h"

typedef enum spr_scalar {
    SPR_I8,
    SPR_U8,
    SPR_I16,
    SPR_U16,
    SPR_I32,
    SPR_U32,
    SPR_F32,
    SPR_F64,
} spr_scalar;

static inline size_t spr_scalar_size(spr_scalar type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 8};
    return sizes[type];
}

static inline bool spr_scalar_is_integer(spr_scalar type) { return type < SPR_F32; }

/* The value that stands for full intensity: an integer type's largest, else 1. */
static inline double spr_scalar_full_scale(spr_scalar type) {
    static const double full[] = {INT8_MAX,  UINT8_MAX,  INT16_MAX, UINT16_MAX,
                                  INT32_MAX, UINT32_MAX, 1,         1};
    return full[type];
}

static inline double spr_scalar_load(spr_scalar type, const uint8_t *at) {
    switch (type) {
    case SPR_I8: return (int8_t)*at;
    case SPR_U8: return *at;
    case SPR_I16: return (int16_t)spr_load_u16(at);
    case SPR_U16: return spr_load_u16(at);
    case SPR_I32: return (int32_t)spr_load_u32(at);
    case SPR_U32: return spr_load_u32(at);
    case SPR_F32: return spr_load_f32(at);
    default: return spr_load_f64(at);
    }
}

/* Converts `count` scalars that lie `stride` bytes apart into floats that lie `step` apart. */
static inline void spr_scalars_to_floats(spr_scalar type, const uint8_t *from, size_t stride,
                                         size_t count, float *to, size_t step) {
    if (type == SPR_F32) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) to[i * step] = spr_load_f32(from + i * stride);
    } else {
        for (size_t i = 0; i < count; i++)
            to[i * step] = (float)spr_scalar_load(type, from + i * stride);
    }
}

/* For qsort. */
static inline int spr_compare_floats(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

#endif
