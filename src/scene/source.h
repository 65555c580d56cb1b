/* Checks a caller's definition of a geometry, and turns it into what builders read. */
#ifndef SPR_SCENE_SOURCE_H
#define SPR_SCENE_SOURCE_H

#include "accel/job.h"
#include "base/host.h"

/* `parts` has room for the def's, and the source points to it. The def has been read. */
spr_status source_of_surfaces(const spr_surfaces_def *def, source_part *parts, build_source *source,
                              uint32_t *last_material_offset, spr_error *error);

size_t vertex_bytes(const spr_vertices *vertices);

#endif
