/* When a splat counts, and when a ray is done. docs/rendering.md gives the rules. */
#ifndef SPR_KERNEL_FALLOFF_H
#define SPR_KERNEL_FALLOFF_H

#include "kernel/lanes.h"

#define MAX_ALPHA 0.99f
#define LOG2_MIN_ALPHA (-7.99435344f)    /* 1 / 255 */
#define LOG2_MIN_RESPONSE (-6.46753342f) /* 0.0113, in the ray look only */
#define MIN_TRANSMITTANCE 0.001f
#define SURFACE_TRANSMITTANCE 0.5f

/* The response is 2^(-GAUSSIAN_RATE q), or 2^(-QUARTIC_RATE q^2). */
#define GAUSSIAN_RATE 0.72134752f /* log2(e) / 2 */
#define QUARTIC_RATE 0.08014972f  /* log2(e) / 18 */

/* A splat counts where q, the squared distance in standard deviations, is below this. */
SPR_INLINE vfloat falloff_limit(vfloat log2_opacity, bool raster, bool any_quartic, vmask quartic) {
    vfloat halvings = log2_opacity - LOG2_MIN_ALPHA;
    if (!raster) halvings = v_min(halvings, v_set(-LOG2_MIN_RESPONSE));
    const vfloat gaussian = halvings * (1 / GAUSSIAN_RATE);
    if (!any_quartic) return gaussian;
    const vmask visible = v_greater(halvings, v_set(0));
    return v_select(quartic & visible, v_sqrt(halvings * (1 / QUARTIC_RATE)), gaussian);
}

SPR_INLINE vfloat falloff_alpha(vfloat q, vfloat log2_opacity, bool quartic) {
    const vfloat rate = SPR_UNLIKELY(quartic) ? q * -QUARTIC_RATE : v_set(-GAUSSIAN_RATE);
    return v_min(v_exp2(v_fma(q, rate, log2_opacity)), v_set(MAX_ALPHA));
}

#endif
