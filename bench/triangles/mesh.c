#include "mesh.h"

#include "support.h"

#include <math.h>
#include <splatray/io.h>
#include <stdlib.h>

static bench_mesh mesh_with_room(size_t vertex_count, size_t triangle_count) {
    return (bench_mesh){
        .vertices = bench_allocate(vertex_count + 1, sizeof(float[3])),
        .triangles = bench_allocate(triangle_count, sizeof(uint32_t[3])),
        .bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}},
    };
}

static void add_vertex(bench_mesh *mesh, const float point[3]) {
    memcpy(mesh->vertices[mesh->vertex_count++], point, sizeof(float[3]));
    for (int axis = 0; axis < 3; axis++) {
        mesh->bounds.min[axis] = fminf(mesh->bounds.min[axis], point[axis]);
        mesh->bounds.max[axis] = fmaxf(mesh->bounds.max[axis], point[axis]);
    }
}

static void add_triangle(bench_mesh *mesh, size_t a, size_t b, size_t c) {
    uint32_t *corners = mesh->triangles[mesh->triangle_count++];
    corners[0] = (uint32_t)a, corners[1] = (uint32_t)b, corners[2] = (uint32_t)c;
}

static void add_part(bench_mesh *mesh, const spr_model_part *part, const spr_transform *to_world) {
    const size_t first = mesh->vertex_count;
    for (size_t i = 0; i < part->positions.count; i++) {
        float local[4], world[3] = {0};
        spr_model_read_vertex(&part->positions, i, local);
        for (int row = 0; row < 3; row++)
            for (int k = 0; k < 4; k++) world[row] += to_world->m[row][k] * local[k];
        add_vertex(mesh, world);
    }
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner += 3)
        add_triangle(mesh, first + spr_model_part_index(part, corner),
                     first + spr_model_part_index(part, corner + 1),
                     first + spr_model_part_index(part, corner + 2));
}

bench_mesh mesh_load(const char *path) {
    spr_model *model;
    BENCH_MUST(spr_model_load(path, NULL, &model, &error));
    size_t vertex_count = 0;
    for (size_t i = 0; i < model->instance_count; i++) {
        const spr_model_mesh *source = &model->meshes[model->instances[i].mesh];
        for (size_t p = 0; p < source->part_count; p++)
            vertex_count += source->parts[p].positions.count;
    }
    bench_mesh mesh = mesh_with_room(vertex_count, model->triangle_count);
    for (size_t i = 0; i < model->instance_count; i++) {
        const spr_model_mesh *source = &model->meshes[model->instances[i].mesh];
        for (size_t p = 0; p < source->part_count; p++)
            add_part(&mesh, &source->parts[p], &model->instances[i].to_world);
    }
    spr_model_release(model);
    return mesh;
}

/* The knot winds over a torus: twice about its axis, and three times about its tube. */
static void knot_point(double along, double around, float point[3]) {
    const double c2 = cos(2 * along), s2 = sin(2 * along), c3 = cos(3 * along), s3 = sin(3 * along);
    const double out[3] = {c3 * c2, c3 * s2, s3};
    const double about_axis[3] = {-s2, c2, 0}, about_tube[3] = {-s3 * c2, -s3 * s2, c3};
    const double centre[3] = {(2 + c3) * c2, (2 + c3) * s2, s3};
    const double climb = atan2(3, 2 * (2 + c3));

    double radius = 0.6;
    for (int waves = 3; waves < 100; waves *= 3)
        radius += 0.15 / waves * sin(8 * waves * along + waves) * sin(waves * around + 5 * along);
    for (int axis = 0; axis < 3; axis++) {
        const double across = sin(climb) * about_axis[axis] - cos(climb) * about_tube[axis];
        point[axis] =
            (float)(centre[axis] + radius * (cos(around) * out[axis] + sin(around) * across));
    }
}

bench_mesh mesh_knot(size_t triangle_count) {
    const size_t ring = 3 + (size_t)sqrt((double)triangle_count / 16);
    const size_t rings = 1 + triangle_count / (2 * ring);
    bench_mesh mesh = mesh_with_room(rings * ring, 2 * rings * ring);
    for (size_t i = 0; i < rings; i++) {
        for (size_t j = 0; j < ring; j++) {
            float point[3];
            knot_point(2 * M_PI * (double)i / (double)rings, 2 * M_PI * (double)j / (double)ring,
                       point);
            add_vertex(&mesh, point);
            const size_t here = i * ring, ahead = (i + 1) % rings * ring, k = (j + 1) % ring;
            add_triangle(&mesh, here + j, ahead + j, ahead + k);
            add_triangle(&mesh, here + j, ahead + k, here + k);
        }
    }
    return mesh;
}

void mesh_release(bench_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
}
