#include "peer.h"

#include "support.h"
#include "triangles/embree_scene.h"

#include <stdio.h>
#include <stdlib.h>

struct peer {
    RTCDevice device;
    int threads;
    const bench_mesh *meshes;
    RTCScene *scenes;
};

peer *peer_open(int threads) {
    char config[32];
    snprintf(config, sizeof config, "threads=%d", threads);
    peer *p = bench_allocate(1, sizeof *p);
    *p = (peer){.device = rtcNewDevice(config), .threads = threads};
    if (!p->device) bench_fail("Embree did not start");
    return p;
}

void peer_close(peer *p) {
    rtcReleaseDevice(p->device);
    free(p);
}

static void build_one(void *user, size_t index) {
    const peer *p = user;
    p->scenes[index] = embree_scene_of(p->device, &p->meshes[index], true);
}

double peer_build(peer *p, const bench_mesh *meshes, size_t count) {
    p->meshes = meshes;
    p->scenes = bench_allocate(count, sizeof(RTCScene));
    const double start = bench_seconds();
    spr_parallel_for(p->threads, count, build_one, p);
    const double seconds = bench_seconds() - start;
    for (size_t i = 0; i < count; i++) rtcReleaseScene(p->scenes[i]);
    free(p->scenes);
    return seconds;
}
