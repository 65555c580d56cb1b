#ifndef SPLATRAY_IO_MESHES_POLYGON_H
#define SPLATRAY_IO_MESHES_POLYGON_H

#include <stddef.h>
#include <stdint.h>

/* Writes count - 2 triangles that cover a polygon of at least three corners, and face as it does.
 * It may be concave. One that crosses itself still gets that many. `stack` has room for `count`. */
void spr_triangulate(const float *positions, const uint32_t *corners, size_t count, uint32_t *stack,
                     uint32_t *triangles);

#endif
