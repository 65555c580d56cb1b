/* The glTF container: the document, its buffers and accessors, and the tree of nodes. It knows
 * nothing of what a primitive holds. */
#ifndef SPLATRAY_IO_GLTF_GLTF_H
#define SPLATRAY_IO_GLTF_GLTF_H

#include "io/affine.h"
#include "io/bundle.h"
#include "io/json.h"
#include "io/scalars.h"

#include <splatray/io/output.h>

typedef struct spr_gltf_bytes {
    const uint8_t *bytes;
    size_t size;
} spr_gltf_bytes;

/* Starts as zeros. The caller closes it, even after a failure. */
typedef struct spr_gltf {
    json_t *root;
    spr_gltf_bytes binary_chunk; /* of a GLB */
    spr_bundle bundle;
    spr_input *buffers; /* each loaded when first needed */
} spr_gltf;

/* `path` is where references start from, or NULL. The document keeps a reference to `root`. */
spr_status spr_gltf_open(spr_gltf *gltf, json_t *root, const char *path, spr_error *error);
/* `input` must outlive the document. */
spr_status spr_gltf_open_glb(spr_gltf *gltf, spr_input *input, const char *path, spr_error *error);
void spr_gltf_close(spr_gltf *gltf);

/* The object at `index` of one of the document's lists, such as "meshes". */
spr_status spr_gltf_item(const spr_gltf *gltf, const char *list, const json_t *index,
                         const json_t **item, spr_error *error);

/* The bytes of a buffer view. `stride` may be NULL, and is left alone if the view has none. */
spr_status spr_gltf_view(spr_gltf *gltf, const json_t *index, spr_gltf_bytes *view, size_t *stride,
                         spr_error *error);

/* Writes a GLB, and releases `root`, which may be NULL for want of memory. */
spr_status spr_gltf_write_glb(spr_output *output, json_t *root, spr_gltf_bytes binary_chunk,
                              spr_error *error);

/* ---- Accessors ---- */

enum { SPR_GLTF_FLOAT = 5126 };

/* Checked against its buffers, and valid as long as the document. */
typedef struct spr_gltf_accessor {
    size_t count, width;
    spr_scalar type;
    bool normalised;
    const uint8_t *bytes; /* NULL: all zeros */
    size_t stride;
    struct {
        size_t count;
        spr_scalar index_type;
        const uint8_t *indices, *values;
    } sparse;
} spr_gltf_accessor;

spr_status spr_gltf_accessor_open(spr_gltf *gltf, const json_t *index, spr_gltf_accessor *accessor,
                                  spr_error *error);
/* Writes one component of element i to array[i * step], for i from `first` up to `end`. */
void spr_gltf_accessor_gather(const spr_gltf_accessor *accessor, size_t component, size_t first,
                              size_t end, float *array, size_t step);

/* ---- Nodes ---- */

typedef spr_status (*spr_gltf_mesh_fn)(void *user, const json_t *mesh, const spr_affine *to_world,
                                       spr_error *error);

/* Visits each node of the default scene that has a mesh, depth first. */
spr_status spr_gltf_place_meshes(const spr_gltf *gltf, spr_gltf_mesh_fn place, void *user,
                                 spr_error *error);

#endif
