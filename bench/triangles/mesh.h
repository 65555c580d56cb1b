/* Plain triangles in world space, so that every tracer is given the same ones. */
#ifndef SPLATRAY_BENCH_TRIANGLES_MESH_H
#define SPLATRAY_BENCH_TRIANGLES_MESH_H

#include <splatray/splatray.h>

typedef struct bench_mesh {
    float (*vertices)[3]; /* with room for one more, since Embree loads 16 bytes at a time */
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    spr_box bounds;
} bench_mesh;

/* Every instance in the file is written out. */
bench_mesh mesh_load(const char *path);
/* A closed, bumpy tube tied in a trefoil, of at least this many triangles. */
bench_mesh mesh_knot(size_t triangle_count);
void mesh_release(bench_mesh *mesh);

#endif
