/* Embree's builds, in its watertight mode and at its default quality. */
#ifndef SPLATRAY_BENCH_BUILDING_PEER_H
#define SPLATRAY_BENCH_BUILDING_PEER_H

#include "triangles/mesh.h"

typedef struct peer peer;

peer *peer_open(int threads);
void peer_close(peer *p);
/* Returns the seconds for a scene of each mesh. Several are built one to a thread. */
double peer_build(peer *p, const bench_mesh *meshes, size_t count);

#endif
