/* A box in each lane, and where a ray crosses it. */
#ifndef SPR_KERNEL_BOXES_H
#define SPR_KERNEL_BOXES_H

#include "kernel/vectors.h"

/* Finite even along an axis, where an infinity would meet a zero. */
SPR_INLINE vec3 slab_inverses(vec3 d) {
    const float least = vec3_largest(d) * 0x1p-50f;
    return vec3_make(1 / (fabsf(d.x) < least ? least : d.x), 1 / (fabsf(d.y) < least ? least : d.y),
                     1 / (fabsf(d.z) < least ? least : d.z));
}

typedef struct {
    vfloat enter, leave;
} crossing;

/* Lowers t by more than rounding can have raised it. */
SPR_INLINE vfloat nudge_nearer(vfloat t) { return v_fma(v_abs(t), v_set(-0x1p-20f), t); }

/* `to_centre` leads from the ray's origin to the box's centre. */
SPR_INLINE crossing boxes_crossing(v3 to_centre, v3 half, v3 inverse) {
    const v3 middle = v3_mul(to_centre, inverse);
    const v3 rate = v3_abs(inverse);
    const vfloat enter =
        v_max(v_fma(-half.x, rate.x, middle.x), v_max(v_fma(-half.y, rate.y, middle.y), //
                                                      v_fma(-half.z, rate.z, middle.z)));
    const vfloat leave =
        v_min(v_fma(half.x, rate.x, middle.x), v_min(v_fma(half.y, rate.y, middle.y), //
                                                     v_fma(half.z, rate.z, middle.z)));
    const crossing c = {nudge_nearer(enter), leave};
    return c;
}

#endif
