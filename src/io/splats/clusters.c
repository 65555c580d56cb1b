/* Bisecting k-means: the cells with the most squared error are cut in two until there are enough.
 * That takes N log K steps where plain k-means takes N K for each of its rounds, and K is 65536. */
#include "io/splats/clusters.h"

#include <stdlib.h>

enum { MAX_WIDTH = SPR_MAX_REST_FLOATS, PLANE_ROUNDS = 5, PLANE_SAMPLES = 512 };

typedef struct {
    size_t first, count; /* a range of the shuffled points */
    size_t farthest;     /* from the mean */
    double error;
} cell;

typedef struct {
    float *points;
    uint32_t *origins; /* each point's index before the shuffling */
    size_t width;
    cell *cells;
    size_t cell_count;
} clustering;

typedef struct {
    float point[MAX_WIDTH], normal[MAX_WIDTH];
} plane;

static float *point_at(const clustering *job, size_t index) {
    return job->points + index * job->width;
}

/* (a - from) . b, or with no b, |a - from|^2. Summed in four parts so that it runs on vectors. */
static inline float offset_dot(const float *a, const float *from, const float *b, size_t width) {
    float sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= width; i += 4)
        for (size_t j = 0; j < 4; j++)
            sums[j] += (a[i + j] - from[i + j]) * (b ? b[i + j] : a[i + j] - from[i + j]);
    float sum = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < width; i++) sum += (a[i] - from[i]) * (b ? b[i] : a[i] - from[i]);
    return sum;
}

static bool is_above(const clustering *job, const plane *cut, size_t index) {
    return offset_dot(point_at(job, index), cut->point, cut->normal, job->width) > 0;
}

static void add_point(const clustering *job, size_t index, double *sum) {
    const float *point = point_at(job, index);
    for (size_t c = 0; c < job->width; c++) sum[c] += point[c];
}

static void find_mean(const clustering *job, const cell *group, float *mean) {
    double sum[MAX_WIDTH] = {0};
    for (size_t i = 0; i < group->count; i++) add_point(job, group->first + i, sum);
    for (size_t c = 0; c < job->width; c++) mean[c] = (float)(sum[c] / (double)group->count);
}

static cell make_cell(const clustering *job, size_t first, size_t count) {
    cell group = {first, count, first, 0};
    float mean[MAX_WIDTH], most = 0;
    find_mean(job, &group, mean);
    for (size_t i = first; i < first + count; i++) {
        const float distance = offset_dot(point_at(job, i), mean, NULL, job->width);
        group.error += distance;
        if (distance <= most) continue;
        most = distance;
        group.farthest = i;
    }
    return group;
}

/* Two-means on a sample, starting from the plane through the mean that faces the farthest point. */
static void find_cut(const clustering *job, const cell *group, plane *cut) {
    find_mean(job, group, cut->point);
    for (size_t c = 0; c < job->width; c++)
        cut->normal[c] = point_at(job, group->farthest)[c] - cut->point[c];
    const size_t stride = group->count / PLANE_SAMPLES + 1;
    for (int round = 0; round < PLANE_ROUNDS; round++) {
        double sums[2][MAX_WIDTH] = {{0}}, counts[2] = {0};
        for (size_t i = group->first; i < group->first + group->count; i += stride) {
            const bool side = is_above(job, cut, i);
            add_point(job, i, sums[side]);
            counts[side]++;
        }
        if (counts[0] == 0 || counts[1] == 0) return;
        for (size_t c = 0; c < job->width; c++) {
            const double below = sums[0][c] / counts[0], above = sums[1][c] / counts[1];
            cut->point[c] = (float)((below + above) / 2);
            cut->normal[c] = (float)(above - below);
        }
    }
}

static void swap_points(const clustering *job, size_t i, size_t j) {
    float *a = point_at(job, i), *b = point_at(job, j);
    for (size_t c = 0; c < job->width; c++) {
        const float value = a[c];
        a[c] = b[c];
        b[c] = value;
    }
    const uint32_t origin = job->origins[i];
    job->origins[i] = job->origins[j];
    job->origins[j] = origin;
}

/* The second half goes to a slot past the end, which stays empty if the cell will not split. */
static void split_cell(void *user, size_t index) {
    const clustering *job = user;
    cell *group = &job->cells[index], *half = &job->cells[job->cell_count + index];
    plane cut;
    find_cut(job, group, &cut);
    size_t below = 0;
    for (size_t i = group->first; i < group->first + group->count; i++)
        if (!is_above(job, &cut, i)) swap_points(job, i, group->first + below++);
    *half = (cell){0};
    group->error = 0;
    if (below == 0 || below == group->count) return;
    *half = make_cell(job, group->first + below, group->count - below);
    *group = make_cell(job, group->first, below);
}

static int compare_errors(const void *left, const void *right) {
    const cell *a = left, *b = right;
    if (a->error != b->error) return a->error > b->error ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Splits the worst quarter at once, so that the threads have work. False when none can be. */
static bool split_worst(clustering *job, size_t limit) {
    qsort(job->cells, job->cell_count, sizeof *job->cells, compare_errors);
    size_t splits = 0;
    while (4 * splits < job->cell_count && job->cell_count + splits < limit &&
           job->cells[splits].error > 0)
        splits++;
    spr_parallel_for(0, splits, split_cell, job);
    const cell *halves = job->cells + job->cell_count;
    for (size_t i = 0; i < splits; i++)
        if (halves[i].count) job->cells[job->cell_count++] = halves[i];
    return splits > 0;
}

static void divide(clustering *job, size_t count, size_t limit, spr_clusters *clusters) {
    for (size_t i = 0; i < count; i++) job->origins[i] = (uint32_t)i;
    if (count) job->cells[job->cell_count++] = make_cell(job, 0, count);
    while (split_worst(job, limit)) {}
    clusters->count = job->cell_count;
    for (size_t label = 0; label < job->cell_count; label++) {
        const cell *group = &job->cells[label];
        find_mean(job, group, clusters->centres + label * job->width);
        for (size_t i = 0; i < group->count; i++)
            clusters->labels[job->origins[group->first + i]] = (uint32_t)label;
    }
}

spr_status spr_cluster(float *points, size_t count, size_t width, size_t limit,
                       spr_clusters *clusters, spr_error *error) {
    if (limit > count) limit = count ? count : 1;
    *clusters = (spr_clusters){.centres = calloc(limit, width * sizeof(float)),
                               .labels = calloc(count + 1, sizeof(uint32_t))};
    clustering job = {.origins = calloc(count + 1, sizeof(uint32_t)),
                      .width = width,
                      .cells = calloc(limit, sizeof(cell))};
    job.points = points;
    const bool has_memory = clusters->centres && clusters->labels && job.origins && job.cells;
    if (has_memory) divide(&job, count, limit, clusters);
    free(job.origins);
    free(job.cells);
    return has_memory ? SPR_OK : SPR_OUT_OF_MEMORY(error);
}
