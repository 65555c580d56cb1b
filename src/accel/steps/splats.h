/* Surveys splats and packs them into leaves, sixteen at a time. */
#ifndef SPR_ACCEL_STEPS_SPLATS_H
#define SPR_ACCEL_STEPS_SPLATS_H

#include "accel/steps/crew.h"
#include "accel/steps/items.h"
#include "accel/steps/placement.h"

/* Rounded to nearest. What is too large saturates, and what is too small to be normal is zero. */
SPR_INLINE uint16_t half_of(float value) {
    const int32_t bits = float_bits(value);
    const int32_t size = min_int(bits & INT32_MAX, float_bits(65504));
    const int32_t half = size < float_bits(0x1p-14f) ? 0 : (size - (112 << 23) + (1 << 12)) >> 13;
    return (uint16_t)(half | ((bits >> 16) & 0x8000));
}

/* Converts this thread's share, unless `halves` is NULL, and returns whether it is finite. */
SPR_INLINE bool read_coefficients(const float *numbers, int count, uint16_t *halves) {
    int32_t largest = 0;
    FOR_EACH_SHARE (i, count) {
        const float number = read_input(numbers + i);
        largest = max_int(largest, float_bits(number) & INT32_MAX);
        if (halves) halves[i] = half_of(number);
    }
    return largest <= float_bits(FLT_MAX);
}

SPR_INLINE bool read_colour(const spr_splats_def *def, int32_t index, uint16_t *halves) {
    const int rest = rest_count(def);
    bool finite = read_coefficients(array_at(def->sh_dc, (size_t)index), 3, halves);
    if (rest > 0)
        finite &= read_coefficients(array_at(def->sh_rest, (size_t)index), rest,
                                    halves ? halves + 3 : NULL);
    const int padding = halves ? 2 * colour_words_for(def->sh_degree) - 3 - rest : 0;
    FOR_EACH_SHARE (i, padding) halves[3 + rest + i] = 0;
    return finite;
}

SPR_INLINE vmask lanes_without_bit(int32_t bits, int first) {
    return vi_equal(vi_set(bits) >> (vi_lane_numbers() + first) & 1, vi_set(0));
}

/* Counts a lane's splat, and returns its box, which is empty if no ray can see it. */
SPR_INLINE aabb tally_splat(const placements *p, int lane, build_tally *tally) {
    const vint state = vi_count_if(vi_count_if(vi_set(0), p->valid), p->visible);
    const vec3 centre = v3_lane(&p->shape.centre, lane);
    tally->invalid += LANE_OF_INT(state, lane) == 0;
    if (LANE_OF_INT(state, lane) > 0)
        tally->splat_centres = aabb_with(tally->splat_centres, centre);
    if (LANE_OF_INT(state, lane) < 2) return aabb_empty();
    tally->reach = greater(tally->reach, LANE_OF(p->reach, lane));
    return aabb_around(centre, v3_lane(&p->half, lane));
}

SPR_INLINE void survey_splats(const build_job *job, int32_t start, build_tally *tally) {
    const spr_splats_def *def = &job->source.splats;
    const int count = min_int(BLOCK_WIDTH, job->source.count - start);
    int32_t wanted = 0, unsound = 0;
    FOR_EACH_SHARE (place, count) wanted |= wants_survey(job, start + place) << place;
    wanted = crew_or(wanted);
    if (!wanted) return;
    for (int place = 0; place < count; place++)
        if (wanted >> place & 1) unsound |= !read_colour(def, start + place, NULL) << place;
    unsound = crew_or(unsound);
    FOR_EACH_PLACE (first) {
        const vint ids = vi_min(vi_lane_numbers() + first, vi_set(count - 1)) + start;
        const placements p = placements_read(def, ids, lanes_without_bit(unsound, first));
        FOR_EACH_LANE (lane) {
            if (!(wanted >> (first + lane) & 1)) continue;
            const aabb box = tally_splat(&p, lane, tally);
            note_item(job, start + first + lane, !aabb_is_empty(box), box, tally);
        }
    }
}

SPR_INLINE int32_t *splat_indices(const build_job *job) {
    return (int32_t *)block_unit(job, job->plan.primitives);
}

/* The places left over in the last leaf repeat its last splat. */
SPR_INLINE int32_t splat_in_slot(const build_job *job, int32_t slot) {
    const int32_t *ids = job->tree.order ? job->tree.order : splat_indices(job);
    return ids[min_int(slot, job->plan.item_count - 1)] & ~ENDS_LEAF;
}

SPR_INLINE void prefetch_splat(const spr_splats_def *def, size_t index, bool colour) {
    const spr_array arrays[] = {def->centres, def->scales, def->rotations, def->opacities};
    for (int i = 0; i < 4; i++) prefetch_line(array_at(arrays[i], index));
    if (!colour) return;
    prefetch_line(array_at(def->sh_dc, index));
    const int rest = rest_count(def);
    for (int i = 0; rest > 0 && i < rest + 15; i += 16)
        prefetch_line(array_at(def->sh_rest, index) + min_int(i, rest - 1));
}

/* Returns a bit for each place whose colour is not finite. */
SPR_INLINE int32_t pack_colours(const build_job *job, int32_t start, int count) {
    const spr_splats_def *def = &job->source.splats;
    const size_t stride = 2 * (size_t)colour_words_for(def->sh_degree);
    uint16_t *halves = (uint16_t *)block_unit(job, job->plan.extras) + (size_t)start * stride;
    int32_t unsound = 0;
    for (int place = 0; place < count; place++)
        unsound |=
            !read_colour(def, splat_in_slot(job, start + place), halves + (size_t)place * stride)
            << place;
    return crew_or(unsound);
}

SPR_INLINE void store_components(float (*rows)[BLOCK_WIDTH], int first, vmask shown, v3 v,
                                 float otherwise) {
    v = v3_select(shown, v, v3_all(v_set(otherwise)));
    v_store(rows[0] + first, v.x);
    v_store(rows[1] + first, v.y);
    v_store(rows[2] + first, v.z);
}

/* A place that must not be hit gets a harmless splat with no opacity. */
SPR_INLINE void pack_splats(const build_job *job, int32_t start, build_tally *tally) {
    const int count = min_int(BLOCK_WIDTH, job->plan.item_count - start);
    FOR_EACH_SHARE (place, BLOCK_WIDTH)
        prefetch_splat(&job->source.splats,
                       (size_t)splat_in_slot(job, start + PREFETCH_AHEAD + place),
                       !job->positions_only);
    const int32_t unsound = job->positions_only ? 0 : pack_colours(job, start, count);
    splat_leaf *leaf = (splat_leaf *)block_unit(job, job->plan.leaves) + start / BLOCK_WIDTH;
    aabb box = aabb_empty();
    FOR_EACH_PLACE (first) {
        vint ids = vi_set(0);
        FOR_EACH_LANE (lane) LANE_OF_INT(ids, lane) = splat_in_slot(job, start + first + lane);
        const placements p =
            placements_read(&job->source.splats, ids, lanes_without_bit(unsound, first));
        store_components(leaf->centre, first, p.visible, p.shape.centre, 0);
        store_components(leaf->turn, first, p.visible, p.shape.turn, 0);
        store_components(leaf->variance, first, p.visible, p.shape.variance, 1e-12f);
        v_store(leaf->log2_opacity + first,
                v_select(p.visible & m_within(first, count), p.shape.log2_opacity, v_set(-100)));
        if (job->tree.order) vi_store(splat_indices(job) + start + first, ids);
        FOR_EACH_LANE (lane)
            if (first + lane < count) box = aabb_join(box, tally_splat(&p, lane, tally));
    }
    box = crew_join(box);
    FOR_EACH_SHARE (once, 1) job->upkeep.leaf_boxes[start / BLOCK_WIDTH] = box;
}

#endif
