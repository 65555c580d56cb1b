#include "accel/placement.h"

static vmask v_is_finite(vfloat v) { return v_at_most(v_abs(v), v_set(FLT_MAX)); }
static vmask v3_is_finite(v3 v) { return v_is_finite(v.x) & v_is_finite(v.y) & v_is_finite(v.z); }
static vfloat v3_largest(v3 v) { return v_max(v_abs(v.x), v_max(v_abs(v.y), v_abs(v.z))); }

static inline vfloat read_component(spr_array array, const int32_t *indices, int component) {
    return (vfloat){array_at(array, (size_t)indices[0])[component],
                    array_at(array, (size_t)indices[1])[component],
                    array_at(array, (size_t)indices[2])[component],
                    array_at(array, (size_t)indices[3])[component]};
}

static inline v3 read_vector(spr_array array, const int32_t *indices, int first) {
    return v3_make(read_component(array, indices, first), read_component(array, indices, first + 1),
                   read_component(array, indices, first + 2));
}

/* Multiplying by i, j or k is a half turn about the splat's own axis, and brings that component
 * to the front. Dividing by the largest then also normalises. */
static v3 turn_of(vfloat w, v3 v) {
    const v3 turned[3] = {v3_make(-w, -v.z, v.y), v3_make(v.z, -w, -v.x), v3_make(-v.y, v.x, -w)};
    const vfloat fronts[3] = {v.x, v.y, v.z};
    for (int axis = 0; axis < 3; axis++) {
        const vmask larger = v_greater(v_abs(fronts[axis]), v_abs(w));
        w = v_select(larger, fronts[axis], w);
        v = v3_select(larger, turned[axis], v);
    }
    return v3_make(v.x / w, v.y / w, v.z / w);
}

/* No float can tell a thinner splat from a flat one, and the floor keeps products in range. */
static v3 variance_of(v3 scale) {
    const vfloat most = v_set(LARGEST_LENGTH);
    const vfloat least = v_max(v_min(v3_largest(scale), most) * 0x1p-24f, v_set(1e-12f));
    const v3 size = v3_abs(scale);
    const v3 clamped = v3_make(v_min(v_max(size.x, least), most), v_min(v_max(size.y, least), most),
                               v_min(v_max(size.z, least), most));
    return v3_mul(clamped, clamped);
}

placements placements_read(const spr_splats_def *def, const int32_t *indices) {
    const v3 centre = read_vector(def->centres, indices, 0);
    const v3 scale = read_vector(def->scales, indices, 0);
    const vfloat w = read_component(def->rotations, indices, 0);
    const v3 xyz = read_vector(def->rotations, indices, 1);
    const vfloat opacity = read_component(def->opacities, indices, 0);

    placements p;
    p.splats = (splats){centre, turn_of(w, xyz), variance_of(scale),
                        v_log2(v_max(opacity, v_set(FLT_MIN)))};
    p.valid = v3_is_finite(centre) & v3_is_finite(scale) & v_is_finite(w) & v3_is_finite(xyz) &
              v3_is_finite(p.splats.turn) & v_is_finite(opacity);
    p.visible = p.valid & v_greater(opacity, v_set(1.0f / 255)) &
                v_greater(p.splats.log2_opacity, v_set(LOG2_MIN_ALPHA)) &
                v_less(v3_largest(centre), v_set(LARGEST_LENGTH));
    return p;
}

v3 placements_extent(const splats *s, spr_kernel kernel, vfloat *reach) {
    const splat_axes axes = splat_axes_of(s->turn);
    const v3x3 *r = &axes.rows;
    const v3 variance = v3_fma(
        v3_mul(r->x, r->x), s->variance.x,
        v3_fma(v3_mul(r->y, r->y), s->variance.y, v3_scale(v3_mul(r->z, r->z), s->variance.z)));
    /* The raster look reaches farther than the ray look. */
    *reach =
        v_sqrt(falloff_limit(s->log2_opacity, true, kernel == SPR_KERNEL_QUARTIC, m_set(true)));
    const v3 deviation = v3_make(v_sqrt(variance.x), v_sqrt(variance.y), v_sqrt(variance.z));
    return v3_scale(deviation, *reach / axes.length * 1.0001f);
}
