#include "accel/splat_items.h"

#include "accel/crowds.h"
#include "accel/placement.h"

enum { MAX_CHUNKS = 256, MIN_CHUNK = 4096 };

typedef struct {
    const spr_splats_def *def;
    build_item *items;
    int chunk_size;
    splat_survey chunks[MAX_CHUNKS];
} survey_job;

static inline bool all_finite(const float *numbers, int count) {
    int32_t largest = 0;
    for (int i = 0; i < count; i++) largest = max_int(largest, float_bits(numbers[i]) & INT32_MAX);
    return largest <= float_bits(FLT_MAX);
}

static bool colour_is_finite(const spr_splats_def *def, size_t index) {
    const int rest = 3 * ((def->sh_degree + 1) * (def->sh_degree + 1) - 1);
    return all_finite(array_at(def->sh_dc, index), 3) &&
           (rest == 0 || all_finite(array_at(def->sh_rest, index), rest));
}

static void survey_chunk(void *user, size_t chunk, int seat) {
    (void)seat;
    survey_job *job = user;
    const int begin = (int)chunk * job->chunk_size;
    const int end = min_int(begin + job->chunk_size, (int)job->def->count);
    const unsigned float_mode = float_mode_enter();
    splat_survey survey = {.centres = bounds_empty()};
    for (int first = begin; first < end; first += LANES) {
        int32_t indices[LANES];
        FOR_EACH_LANE (lane) indices[lane] = min_int(first + lane, end - 1);
        const placements p = placements_read(job->def, indices);
        vfloat reach;
        const v3 half = placements_extent(&p.splats, job->def->kernel, &reach);
        FOR_EACH_LANE (lane) {
            if (first + lane == end) break;
            if (!p.valid[lane] || !colour_is_finite(job->def, (size_t)indices[lane])) {
                survey.invalid++;
                continue;
            }
            const build_item item =
                build_item_of(v3_lane(&p.splats.centre, lane), v3_lane(&half, lane), indices[lane]);
            survey.centres = bounds_join(survey.centres, (bounds){item.key, item.key});
            if (!p.visible[lane]) continue;
            job->items[begin + survey.count++] = item;
            survey.reach = reach[lane] > survey.reach ? reach[lane] : survey.reach;
        }
    }
    job->chunks[chunk] = survey;
    float_mode_leave(float_mode);
}

splat_survey splat_items_make(spr_host *host, const spr_splats_def *def, build_item *items) {
    survey_job job = {.def = def, .items = items};
    job.chunk_size = max_int(MIN_CHUNK, (int)def->count / MAX_CHUNKS + 1);
    const int chunks = ((int)def->count + job.chunk_size - 1) / job.chunk_size;
    spr_pool_for(&host->pool, (size_t)chunks, survey_chunk, &job);

    splat_survey all = {.centres = bounds_empty()};
    for (int chunk = 0; chunk < chunks; chunk++) {
        const splat_survey *own = &job.chunks[chunk];
        if (all.count != chunk * job.chunk_size)
            memmove(items + all.count, items + chunk * job.chunk_size,
                    (size_t)own->count * sizeof *items);
        all.count += own->count;
        all.invalid += own->invalid;
        all.reach = fmaxf(all.reach, own->reach);
        all.centres = bounds_join(all.centres, own->centres);
    }
    all.count = crowds_thin(def, items, all.count);
    return all;
}
