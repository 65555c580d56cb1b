/* A splat in each lane, as a beam sees it. */
#ifndef SPR_WALK_BEAM_SIGHTING_H
#define SPR_WALK_BEAM_SIGHTING_H

#include "kernel/boxes.h"
#include "walk/beam_state.h"

SPR_INLINE local_beam beam_in(const beam *b, const scene_view *scene, int instance, int mode) {
    const placed_set *placed = scene_instance(scene, instance, mode);
    const local_beam local = {
        instance,
        mat3_apply(&placed->to_local, vec3_sub(b->eye, placed->position)),
        mat3_apply(&placed->to_local, b->u),
        mat3_apply(&placed->to_local, b->v),
        mat3_apply(&placed->to_local, b->w),
        mat3_apply_transposed(&placed->to_world, b->axis),
    };
    return local;
}

/* The same, and the traits of the set, for lanes that may each be in another instance. */
typedef struct {
    v3 eye, u, v, w, axis;
    v3x3 to_world;
    vfloat filter_scale;
    vint quartic, antialiased;
} viewpoint;

SPR_INLINE viewpoint viewpoint_set(const local_beam *local, const scene_view *scene, int mode) {
    const placed_set *placed = scene_instance(scene, local->instance, mode);
    const splat_set *set = scene_set(scene, local->instance, mode);
    const viewpoint view = {
        v3_set(local->eye),
        v3_set(local->u),
        v3_set(local->v),
        v3_set(local->w),
        v3_set(local->axis),
        v3x3_set(&placed->to_world),
        v_set(placed->filter_scale),
        vi_set(set->traits.quartic),
        vi_set(set->traits.antialiased),
    };
    return view;
}

SPR_INLINE void viewpoint_set_lane(viewpoint *view, int lane, const local_beam *local,
                                   const scene_view *scene) {
    const placed_set *placed = &scene->instances[local->instance];
    const splat_set *set = placed->set;
    v3_set_lane(&view->eye, lane, local->eye);
    v3_set_lane(&view->u, lane, local->u);
    v3_set_lane(&view->v, lane, local->v);
    v3_set_lane(&view->w, lane, local->w);
    v3_set_lane(&view->axis, lane, local->axis);
    v3x3_set_lane(&view->to_world, lane, &placed->to_world);
    LANE_OF(view->filter_scale, lane) = placed->filter_scale;
    LANE_OF_INT(view->quartic, lane) = set->traits.quartic;
    LANE_OF_INT(view->antialiased, lane) = set->traits.antialiased;
}

typedef struct {
    footprint footprint;
    v3 offset; /* from the eye to the centre, in the instance's space */
    vfloat log2_opacity, limit;
    vfloat max_z;             /* over the beam's window */
    vfloat nearest, farthest; /* the range of the keys of its hits */
    vmask visible;
} sighting;

/* The variance that the raster look adds: that of the filter, times the solid angle of a pixel,
 * which shrinks with the cube of the cosine away from the axis. */
SPR_INLINE vfloat pixel_filter_variance(const beam *b, const viewpoint *view, v3 offset,
                                        vfloat depth) {
    const v3 sight = v3x3_apply(&view->to_world, offset);
    const vfloat on_axis = depth * view->filter_scale * b->filter;
    return on_axis * on_axis * depth * v_rsqrt(v3_dot(sight, sight));
}

/* log2 of the ratio of a splat's cross-sections, seen along m, before and after the filter. */
SPR_INLINE vfloat log2_thinning(v3 m, v3 variance, v3 filtered) {
    const vfloat unit = v_rough_rcp(filtered.x + filtered.y + filtered.z);
    const v3 m2 = v3_mul(m, m);
    const vfloat before = v3_dot(m2, other_two(v3_scale(variance, unit)));
    const vfloat after = v3_dot(m2, other_two(v3_scale(filtered, unit)));
    return 0.5f * v_log2(v_max(before * v_rcp(after), v_set(FLT_MIN)));
}

/* Hits lie within the ellipsoid, and within what the footprint allows over the window. The first
 * is the tighter bound for small splats, and the second for large ones. */
SPR_INLINE void sighting_bound_hits(sighting *seen, const splats *s, const splat_axes *axes,
                                    v3 depth_axis, vfloat depth, vfloat min_z) {
    const v3 axis = v3x3_apply(&axes->rows, depth_axis);
    const vfloat deviation = v_sqrt(v3_dot(v3_mul(axis, axis), s->variance) * seen->limit);
    const vfloat extent =
        v_fma(deviation * v_rough_rcp(axes->length), v_set(1.001f), v_abs(depth) * 0x1p-20f);
    const vfloat t_floor = footprint_t_floor(&seen->footprint, seen->limit);
    const vfloat low = v_max(depth - extent, t_floor * v_rcp(seen->max_z) * (1 - 0x1p-18f));
    const vfloat high =
        v_select(v_greater(min_z, v_set(FLT_MIN)), v_rcp(min_z), v_set(FLT_MAX / 2));
    seen->nearest = v_max(low, v_set(0));
    seen->farthest = v_min(depth + extent, high * (1 + 0x1p-18f));
}

SPR_INLINE sighting sight_splats(const beam_walk *w, const scene_view *scene, const viewpoint *view,
                                 const splats *s, int mode) {
    sighting seen;
    const splat_axes axes = splat_axes_of(s->turn);
    seen.offset = v3_sub(s->centre, view->eye);
    seen.log2_opacity = s->log2_opacity;
    const v3 m = v3x3_apply(&axes.rows, seen.offset);
    const vfloat depth = v3_dot(seen.offset, view->axis);

    v3 variance = s->variance;
    if (mode & MODE_RASTER) {
        const vfloat added = pixel_filter_variance(&w->beam, view, seen.offset, depth);
        variance = v3_make(variance.x + added, variance.y + added, variance.z + added);
        if (scene->any_antialiased)
            seen.log2_opacity += v_select(vi_equal(view->antialiased, vi_set(0)), v_set(0),
                                          log2_thinning(m, s->variance, variance));
    }
    seen.limit = falloff_limit(seen.log2_opacity, mode & MODE_RASTER, scene->any_quartic,
                               vi_equal(view->quartic, vi_set(1)));

    const splat_metric metric = splat_metric_of(variance, axes.length);
    seen.footprint = footprint_of(&metric, m, v3x3_apply(&axes.rows, view->u),
                                  v3x3_apply(&axes.rows, view->v), v3x3_apply(&axes.rows, view->w));
    const vfloat z = footprint_at(&seen.footprint, v_set(w->window.u), v_set(w->window.v)).z;
    const vfloat z_spread = footprint_z_spread(&seen.footprint, w->window.half_u, w->window.half_v);
    seen.max_z = z + z_spread;
    seen.visible = v_greater(seen.max_z, v_set(0)) & v_greater(seen.limit, v_set(0));

    if (mode & MODE_RASTER) {
        seen.nearest = seen.farthest = depth;
        seen.visible &= v_greater(depth, v_set(0));
    } else {
        sighting_bound_hits(&seen, s, &axes, view->axis, depth, z - z_spread);
    }
    return seen;
}

#endif
