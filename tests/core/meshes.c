#include "meshes.h"

static size_t points_each(spr_primitive_kind kind) {
    return kind == SPR_TRIANGLES ? 3 : kind == SPR_SPHERES ? 1 : 2;
}

shapes random_shapes(rng *r, spr_primitive_kind kind, size_t count, float size) {
    const size_t each = points_each(kind);
    const shapes s = {kind, count, calloc(count * each + 1, sizeof *s.points)};
    for (size_t i = 0; i < count; i++) {
        const float centre[3] = {uniform(r, -1, 1), uniform(r, -1, 1), uniform(r, -1, 1)};
        for (float(*point)[4] = s.points + i * each; point < s.points + (i + 1) * each; point++) {
            for (int axis = 0; axis < 3; axis++)
                (*point)[axis] = centre[axis] + uniform(r, -size, size);
            (*point)[3] = size * log_uniform(r, 0.05f, 1);
        }
    }
    return s;
}

shapes closed_ball(int n) {
    const shapes s = {SPR_TRIANGLES, 12 * (size_t)n * (size_t)n,
                      calloc(36 * (size_t)n * (size_t)n, sizeof *s.points)};
    const int corners[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < 36 * n * n; i++) {
        const int face = i / 6 % 6, cell = i / 36, axis = face / 2;
        int grid[3];
        grid[axis] = face % 2 ? n : -n;
        grid[(axis + 1) % 3] = 2 * (cell % n + corners[i % 6][0]) - n;
        grid[(axis + 2) % 3] = 2 * (cell / n + corners[i % 6][1]) - n;
        const double length = sqrt(grid[0] * grid[0] + grid[1] * grid[1] + grid[2] * grid[2]);
        const double radius = 1 + 0.05 * sin(5 * grid[0] / length) * cos(7 * grid[1] / length);
        for (int a = 0; a < 3; a++) s.points[i][a] = (float)(grid[a] / length * radius);
    }
    return s;
}

spr_part shapes_part(const shapes *s) {
    return (spr_part){
        .primitive_count = s->count,
        .vertices = {s->points, s->count * points_each(s->kind), sizeof *s->points, SPR_FLOAT32, 3},
        .radii = {&s->points[0][3], sizeof *s->points}};
}

spr_geometry *geometry_of_parts(spr_device *device, spr_surfaces_def def, const spr_part *parts,
                                size_t count) {
    def.parts = parts;
    def.part_count = count;
    spr_geometry *geometry;
    MUST(spr_geometry_create_surfaces(device, &def, &geometry, &error));
    return geometry;
}

void give_instance(spr_scene *scene, spr_geometry *geometry, spr_transform to_world,
                   uint32_t material) {
    spr_instance_def def = spr_instance_def_default();
    def.geometry = geometry;
    def.to_world = to_world;
    def.material = material;
    MUST(spr_scene_add(scene, &def, NULL, &error));
    spr_geometry_release(geometry);
}

void add_shapes(spr_scene *scene, spr_device *device, const placed_shapes *placed, size_t count) {
    for (const placed_shapes *p = placed; p < placed + count; p++) {
        spr_surfaces_def def = spr_surfaces_def_default();
        def.kind = p->shapes->kind;
        const spr_part part = shapes_part(p->shapes);
        give_instance(scene, geometry_of_parts(device, def, &part, 1), p->to_world, 0);
    }
    MUST(spr_scene_commit(scene, &error));
}

spr_scene *shapes_commit(spr_device *device, const placed_shapes *placed, size_t count) {
    spr_scene *scene;
    MUST(spr_scene_create(device, &scene, &error));
    add_shapes(scene, device, placed, count);
    return scene;
}

spr_transform random_transform(rng *r, float size) {
    spr_transform t;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            t.m[row][column] = column == 3
                                   ? uniform(r, -0.7f, 0.7f)
                                   : size * ((float)(row == column) + uniform(r, -0.3f, 0.3f));
    /* Half of them are mirrored. */
    if (uniform(r, 0, 1) < 0.5f)
        for (int column = 0; column < 3; column++) t.m[1][column] *= -1;
    return t;
}

spr_transform translation(float x, float y, float z) {
    return (spr_transform){{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
}

spr_intersect_def intersect_def(const test_ray *rays, size_t count, spr_surface_hit *hits) {
    const spr_trace_def arrays = rays_def(rays, count, NULL);
    spr_intersect_def def = spr_intersect_def_default();
    def.count = count;
    def.origins = arrays.origins, def.directions = arrays.directions;
    def.tmin = arrays.tmin, def.tmax = arrays.tmax;
    def.hits = hits;
    return def;
}

spr_surface_hit *intersect(const spr_scene *scene, const test_ray *rays, size_t count,
                           spr_query_kind query, int max_hits) {
    spr_intersect_def def =
        intersect_def(rays, count, calloc(count * (size_t)max_hits, sizeof(spr_surface_hit)));
    def.query = query;
    def.max_hits = max_hits;
    MUST(spr_intersect(scene, &def, &error));
    return def.hits;
}

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double *a, const double *b, double *result) {
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* One ray in the space of one instance, and the list that its hits go into. */
typedef struct {
    double origin[3], direction[3], to_local[3][3];
    const test_ray *ray;
    int instance, primitive, max_hits;
    spr_surface_hit *hits;
} probe;

static void report(const probe *p, double t, double u, double v, const double *normal) {
    if (!(t > p->ray->tmin && t < p->ray->tmax && t < p->hits[p->max_hits - 1].t)) return;
    double turned[3] = {0};
    for (int i = 0; i < 9; i++) turned[i % 3] += p->to_local[i / 3][i % 3] * normal[i / 3];
    spr_surface_hit hit = {(float)t, (float)u, (float)v, .instance = p->instance,
                           .primitive = p->primitive};
    for (int i = 0; i < 3; i++) hit.normal[i] = (float)(turned[i] / sqrt(dot(turned, turned)));
    int place = p->max_hits - 1;
    for (; place > 0 && p->hits[place - 1].t > t; place--) p->hits[place] = p->hits[place - 1];
    p->hits[place] = hit;
}

/* By Cramer's rule. */
static void probe_triangle(const probe *p, float (*corners)[4]) {
    double a[3], b[3], start[3], normal[3], moment[3];
    for (int i = 0; i < 3; i++) {
        a[i] = (double)corners[1][i] - corners[0][i];
        b[i] = (double)corners[2][i] - corners[0][i];
        start[i] = p->origin[i] - corners[0][i];
    }
    cross(a, b, normal);
    cross(start, p->direction, moment);
    const double scale = -1 / dot(normal, p->direction), u = dot(b, moment) * scale,
                 v = -dot(a, moment) * scale;
    if (u >= 0 && v >= 0 && u + v <= 1) report(p, dot(start, normal) * scale, u, v, normal);
}

/* How far outside the sphere at `u` along a curve the ray is at `t`. It is convex in both. */
static double gap_at(const probe *p, const float *a, const float *b, double t, double u,
                     double *offset) {
    for (int i = 0; i < 3; i++)
        offset[i] = p->origin[i] + t * p->direction[i] - (a[i] + u * ((double)b[i] - a[i]));
    return sqrt(dot(offset, offset)) - (a[3] + u * ((double)b[3] - a[3]));
}

#define MINIMISE(x, low_start, high_start, value)                                                  \
    for (double low = (low_start), high = (high_start); high - low > 1e-7;) {                      \
        (x) = 0.5 * (low + high) - 1e-8;                                                           \
        const double before = (value);                                                             \
        (x) += 2e-8;                                                                               \
        *(before < (value) ? &high : &low) = 0.5 * (low + high);                                   \
    }

static double least_gap_at(const probe *p, const float *a, const float *b, double t, double *u,
                           double *offset) {
    *u = 0;
    if (a != b) MINIMISE(*u, 0, 1, gap_at(p, a, b, t, *u, offset))
    *u = *u < 1e-6 ? 0 : *u > 1 - 1e-6 ? 1 : *u;
    return gap_at(p, a, b, t, *u, offset);
}

/* By search, with no equation of the surface. A sphere is a curve whose ends are one. */
static void probe_round(const probe *p, const float *a, const float *b) {
    double offset[3], aside[3], u, deepest = 0;
    gap_at(p, a, b, 0, 0, offset);
    cross(offset, p->direction, aside);
    const double reach = a[3] + b[3] + hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]),
                 speed2 = dot(p->direction, p->direction);
    if (dot(aside, aside) > reach * reach * speed2) return;
    const double middle = -dot(offset, p->direction) / speed2, span = reach / sqrt(speed2);
    MINIMISE(deepest, middle - span, middle + span, least_gap_at(p, a, b, deepest, &u, offset))
    if (least_gap_at(p, a, b, deepest, &u, offset) >= 0) return;
    for (int side = -1; side <= 1; side += 2) {
        double inside = deepest, outside = middle + side * span;
        for (int i = 0; i < 36; i++) {
            const double t = 0.5 * (inside + outside);
            *(least_gap_at(p, a, b, t, &u, offset) < 0 ? &inside : &outside) = t;
        }
        report(p, inside, u, 0, offset);
    }
}

static void probe_instance(probe *p, const placed_shapes *placed) {
    double columns[4][3], offset[3], direction[3];
    for (int i = 0; i < 12; i++) columns[i / 3][i % 3] = placed->to_world.m[i % 3][i / 3];
    for (int i = 0; i < 3; i++) {
        cross(columns[(i + 1) % 3], columns[(i + 2) % 3], p->to_local[i]);
        const double determinant = dot(p->to_local[i], columns[i]);
        for (int j = 0; j < 3; j++) p->to_local[i][j] /= determinant;
        offset[i] = p->ray->origin[i] - columns[3][i];
        direction[i] = p->ray->direction[i];
    }
    for (int i = 0; i < 3; i++)
        p->origin[i] = dot(p->to_local[i], offset),
        p->direction[i] = dot(p->to_local[i], direction);
    const size_t each = points_each(placed->shapes->kind);
    for (p->primitive = 0; p->primitive < (int)placed->shapes->count; p->primitive++) {
        float(*points)[4] = placed->shapes->points + (size_t)p->primitive * each;
        if (each == 3) {
            probe_triangle(p, points);
        } else {
            probe_round(p, points[0], points[each - 1]);
        }
    }
}

spr_surface_hit *brute_force_shapes(const placed_shapes *placed, size_t placed_count,
                                    const test_ray *rays, size_t count, int max_hits) {
    spr_surface_hit *hits = calloc(count * (size_t)max_hits, sizeof *hits);
    for (size_t i = 0; i < count; i++) {
        probe p = {.ray = &rays[i], .max_hits = max_hits, .hits = hits + i * (size_t)max_hits};
        for (int j = 0; j < max_hits; j++)
            p.hits[j] = (spr_surface_hit){.t = INFINITY, .instance = -1, .primitive = -1};
        for (p.instance = 0; p.instance < (int)placed_count; p.instance++)
            probe_instance(&p, &placed[p.instance]);
    }
    return hits;
}
