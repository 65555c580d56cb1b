/* Beams whose rays do not share an origin, as those of an orthographic or a moving camera.
 *
 * Splats have no footprint then. A group of rays is culled as its middle ray, against a splat that
 * is fattened by the group's width, and each ray meets the splat as a lone ray would. */
#ifndef SPR_WALK_BEAM_SHIFTS_H
#define SPR_WALK_BEAM_SHIFTS_H

#include "walk/beam_sighting.h"

/* A splat whose unit ellipsoid holds every point that is within a group's width of its hits. */
SPR_INLINE splats splats_fattened(const sighting *seen, const viewpoint *view, float half_u,
                                  float half_v, vec3 half_shift) {
    const v3 a = v3_scale(view->u, v_fma(seen->last_t, v_set(half_u), v_set(half_shift.x)));
    const v3 b = v3_scale(view->v, v_fma(seen->last_t, v_set(half_v), v_set(half_shift.y)));
    const vfloat width = v_sqrt(v3_dot(a, a) + v3_dot(b, b) + 2 * v_abs(v3_dot(a, b))) +
                         v_sqrt(v3_dot(view->w, view->w)) * half_shift.z;

    /* For any p, (1 + 1 / p) A + (1 + p) B holds the sum of the ellipsoids A and B. */
    splats fat = seen->splat;
    const v3 squares = v3_scale(fat.variance, seen->limit * 1.002f);
    const vfloat size = v_max(v_sqrt((squares.x + squares.y + squares.z) / 3), width * 0x1p-10f);
    fat.variance = v3_fma(squares, 1 + width * v_rcp(size), v3_all((size + width) * width));
    return fat;
}

SPR_INLINE vmask fattened_touches(const splats *fat, const viewpoint *view, float u, float v,
                                  vec3 shift) {
    const peak at =
        splats_peak(fat, viewpoint_vector(view, shift), viewpoint_vector(view, vec3_make(u, v, 1)));
    return v_at_most(at.q, v_set(1.002f));
}

/* What the origins of a window add to its frustum, in the space of one instance. */
typedef struct {
    vec3 middle, spread;
    float u_allowance, v_allowance;
} frustum_shift;

SPR_INLINE frustum_shift frustum_shift_in(const beam_walk *w, const scene_view *scene, int instance,
                                          int mode) {
    const local_beam local = beam_in(&w->beam, scene, instance, mode);
    const vec3 at = w->window_shift, half = w->window_half_shift;
    const frustum_shift s = {
        vec3_madd(local.u, at.x, vec3_madd(local.v, at.y, vec3_scale(local.w, at.z))),
        vec3_madd(vec3_abs(local.u), half.x,
                  vec3_madd(vec3_abs(local.v), half.y, vec3_scale(vec3_abs(local.w), half.z))),
        half.x + half.z * fabsf(w->window.u),
        half.y + half.z * fabsf(w->window.v),
    };
    return s;
}

/* Bounds the origins of the packets that are not yet opaque. */
SPR_INLINE void beam_narrow_shifts(beam_walk *w) {
    vec3 low = vec3_make(INFINITY, INFINITY, INFINITY), high = vec3_scale(low, -1);
    FOR_EACH_BIT (p, w->live) {
        const vec3 s = w->middle_shifts[p];
        low = vec3_make(fminf(low.x, s.x), fminf(low.y, s.y), fminf(low.z, s.z));
        high = vec3_make(fmaxf(high.x, s.x), fmaxf(high.y, s.y), fmaxf(high.z, s.z));
    }
    w->window_shift = vec3_scale(vec3_add(low, high), 0.5f);
    w->window_half_shift = vec3_madd(vec3_sub(high, low), 0.5f, w->beam.half_shift);
}

#endif
