/* A mesh as a committed scene of Embree's, which shares its buffers in place. */
#ifndef SPLATRAY_BENCH_TRIANGLES_EMBREE_SCENE_H
#define SPLATRAY_BENCH_TRIANGLES_EMBREE_SCENE_H

#include "mesh.h"
#include "support.h"

#include <embree4/rtcore.h>

static inline RTCScene embree_scene_of(RTCDevice device, const bench_mesh *mesh,
                                       bool is_watertight) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->vertices, 0, sizeof *mesh->vertices, mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles, 0, sizeof *mesh->triangles, mesh->triangle_count);
    rtcCommitGeometry(geometry);
    RTCScene scene = rtcNewScene(device);
    if (is_watertight) rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    if (rtcGetDeviceError(device) != RTC_ERROR_NONE) bench_fail("Embree's build failed");
    return scene;
}

#endif
