/* A sweep: every beam of every column is one ray of a batch. */
#include "io/affine.h"
#include "io/lidar/sensor.h"

#include <stdlib.h>

typedef struct {
    float origin[3], direction[3];
} traced_ray;

typedef struct {
    const spr_lidar *lidar;
    spr_scan_def def;
    spr_affine start;
    double turn_rate, range_offset;
    beam_ray *beams;
    traced_ray *rays;
    spr_hit *hits;
    spr_point *points;
} scan_job;

static spr_affine pose_at(const scan_job *job, double time) {
    spr_affine pose = job->start;
    if (job->turn_rate > 0) {
        const double half = job->turn_rate * time / 2, scale = sin(half) / job->turn_rate;
        const double *axis = job->def.angular_velocity;
        const double turn[4] = {cos(half), axis[0] * scale, axis[1] * scale, axis[2] * scale};
        pose = spr_affine_compose(spr_affine_from_parts(turn, (double[]){1, 1, 1}), pose);
    }
    for (int i = 0; i < 3; i++) pose.m[i][3] = job->start.m[i][3] + job->def.velocity[i] * time;
    return pose;
}

static void aim_column(void *user, size_t column) {
    const scan_job *job = user;
    const spr_lidar *lidar = job->lidar;
    const head_turn turn = spr_head_turn(lidar, (int)column);
    traced_ray *out = job->rays + column * (size_t)lidar->beam_count;
    for (int beam = 0; beam < lidar->beam_count; beam++, out++) {
        const beam_ray ray = spr_beam_turned(lidar, &job->beams[beam], turn);
        const spr_affine pose = pose_at(job, turn.time + lidar->beams[beam].delay);
        for (int i = 0; i < 3; i++) {
            const double *row = pose.m[i], *o = ray.origin, *d = ray.direction;
            out->origin[i] = (float)(row[0] * o[0] + row[1] * o[1] + row[2] * o[2] + row[3]);
            out->direction[i] = (float)(row[0] * d[0] + row[1] * d[1] + row[2] * d[2]);
        }
    }
}

/* Steele's SplitMix64, as a number between 0 and 1. */
static double next_uniform(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return ((double)((bits ^ bits >> 31) >> 12) + 0.5) * 0x1p-52;
}

/* How far along its beam a ray's point lies. NaN if it gives none. */
static double measure(const scan_job *job, size_t ray) {
    double t = job->hits[ray].t;
    uint64_t state = job->def.seed * 0xd1342543de82ef95U + ray;
    if (job->def.dropout > 0 && next_uniform(&state) < job->def.dropout) return NAN;
    if (job->def.noise > 0) {
        const double radius = sqrt(-2 * log(next_uniform(&state)));
        t += job->def.noise * radius * cos(2 * M_PI * next_uniform(&state));
    }
    const double range = t + job->range_offset;
    return range >= job->lidar->min_range && range <= job->lidar->max_range && isfinite(t) ? t
                                                                                           : NAN;
}

static float luminance(const spr_hit *hit) {
    const float sum = 0.2126f * hit->rgb[0] + 0.7152f * hit->rgb[1] + 0.0722f * hit->rgb[2];
    return fminf(sum / hit->alpha, 1);
}

static size_t grid_place(const spr_lidar *lidar, const spr_lidar_beam *beam, size_t column) {
    const size_t width = (size_t)lidar->columns;
    const int shift = beam->stagger % lidar->columns + lidar->columns;
    return (size_t)(lidar->beam_count - 1 - beam->ring) * width + (column + (size_t)shift) % width;
}

static void read_column(void *user, size_t column) {
    const scan_job *job = user;
    const spr_lidar *lidar = job->lidar;
    const head_turn turn = spr_head_turn(lidar, (int)column);
    for (int i = 0; i < lidar->beam_count; i++) {
        const spr_lidar_beam *beam = &lidar->beams[i];
        const size_t index = column * (size_t)lidar->beam_count + (size_t)i;
        spr_point *point = &job->points[job->def.grid ? grid_place(lidar, beam, column) : index];
        *point = (spr_point){{NAN, NAN, NAN}, 0, (float)(turn.time + beam->delay), beam->ring, -1};
        const double t = measure(job, index);
        if (isnan(t)) continue;

        point->intensity = luminance(&job->hits[index]);
        point->instance = job->hits[index].instance;
        const traced_ray *world = &job->rays[index];
        const beam_ray own = spr_beam_turned(lidar, &job->beams[i], turn);
        for (int axis = 0; axis < 3; axis++)
            point->position[axis] =
                (float)(job->def.sensor_frame ? own.origin[axis] + t * own.direction[axis]
                                              : world->origin[axis] + t * world->direction[axis]);
    }
}

static size_t drop_misses(spr_point *points, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(points[i].position[0])) points[kept++] = points[i];
    return kept;
}

static spr_status read_def(scan_job *job, const spr_scan_def *def, spr_error *error) {
    if (def->size < sizeof def->size || def->size > sizeof *def)
        return SPR_FAIL(error, SPR_BAD_ARGUMENT, "start from spr_scan_def_default()");
    job->def = spr_scan_def_default();
    memcpy(&job->def, def, def->size);
    def = &job->def;
    if (!(def->noise >= 0 && isfinite(def->noise)))
        return SPR_FAIL(error, SPR_BAD_ARGUMENT, "noise: it must be 0 or more");
    if (!(def->dropout >= 0 && def->dropout <= 1))
        return SPR_FAIL(error, SPR_BAD_ARGUMENT, "dropout: it must be from 0 to 1");

    const double *spin = def->angular_velocity;
    job->turn_rate = hypot(spin[0], hypot(spin[1], spin[2]));
    job->range_offset = hypot(job->lidar->beam_out, job->lidar->beam_up);
    double sum = job->turn_rate + def->velocity[0] + def->velocity[1] + def->velocity[2];
    for (int i = 0; i < 12; i++) sum += job->start.m[i / 4][i % 4] = def->to_world.m[i / 4][i % 4];
    return isfinite(sum) ? SPR_OK
                         : SPR_FAIL(error, SPR_BAD_ARGUMENT, "the pose and motion must be finite");
}

static spr_status sweep_into(scan_job *job, const spr_scene *scene, spr_sweep *sweep,
                             spr_error *error) {
    const spr_lidar *lidar = job->lidar;
    const size_t count = (size_t)lidar->beam_count * (size_t)lidar->columns;
    job->beams = malloc((size_t)lidar->beam_count * sizeof *job->beams);
    job->rays = malloc(count * sizeof *job->rays);
    job->hits = malloc(count * sizeof *job->hits);
    sweep->points = job->points = calloc(count, sizeof *job->points);
    if (!job->beams || !job->rays || !job->hits || !job->points) return SPR_OUT_OF_MEMORY(error);
    for (int i = 0; i < lidar->beam_count; i++) job->beams[i] = spr_beam_ray(lidar, i);
    spr_parallel_for(job->def.threads, (size_t)lidar->columns, aim_column, job);

    spr_trace_def trace = spr_trace_def_default();
    trace.count = count;
    trace.origins = (spr_array){job->rays->origin, sizeof *job->rays};
    trace.directions = (spr_array){job->rays->direction, sizeof *job->rays};
    trace.mask = job->def.mask;
    trace.hits = job->hits;
    trace.progress = job->def.progress;
    SPR_TRY(spr_trace(scene, &trace, error));

    spr_parallel_for(job->def.threads, (size_t)lidar->columns, read_column, job);
    sweep->count = job->def.grid ? count : drop_misses(sweep->points, count);
    sweep->rows = job->def.grid ? lidar->beam_count : 1;
    return SPR_OK;
}

spr_status spr_scan(const spr_scene *scene, const spr_lidar *lidar, const spr_scan_def *def,
                    spr_sweep **sweep, spr_error *error) {
    if (!scene || !lidar || !def || !sweep)
        return SPR_FAIL(error, SPR_BAD_ARGUMENT, "%s: a NULL argument", __func__);
    scan_job job = {.lidar = lidar};
    *sweep = NULL;
    SPR_TRY(spr_lidar_check(lidar, error));
    SPR_TRY(read_def(&job, def, error));
    spr_sweep *result = calloc(1, sizeof *result);
    const spr_status status =
        result ? sweep_into(&job, scene, result, error) : SPR_OUT_OF_MEMORY(error);
    free(job.beams);
    free(job.rays);
    free(job.hits);
    if (status == SPR_OK)
        *sweep = result;
    else
        spr_sweep_release(result);
    return status;
}

void spr_sweep_release(spr_sweep *sweep) {
    if (sweep) free(sweep->points);
    free(sweep);
}
