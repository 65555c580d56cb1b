/* What the parts of the glTF reader share. Meshes, materials and images are read when the scene
 * first uses them, and numbered in that order. */
#ifndef SPLATRAY_IO_MESHES_GLTF_MODEL_H
#define SPLATRAY_IO_MESHES_GLTF_MODEL_H

#include "io/meshes/formats.h"
#include "io/meshes/textures.h"

#define SPR_GLTF_TEXTURE_TRANSFORM "KHR_texture_transform"
#define SPR_GLTF_WEBP "EXT_texture_webp"
#define SPR_GLTF_EMISSIVE_STRENGTH "KHR_materials_emissive_strength"
#define SPR_GLTF_IOR "KHR_materials_ior"
#define SPR_GLTF_SPECULAR "KHR_materials_specular"
#define SPR_GLTF_TRANSMISSION "KHR_materials_transmission"
#define SPR_GLTF_UNLIT "KHR_materials_unlit"
#define SPR_GLTF_VOLUME "KHR_materials_volume"

enum { SPR_GLTF_TRIANGLES = 4, SPR_GLTF_TRIANGLE_STRIP, SPR_GLTF_TRIANGLE_FAN };
enum { SPR_GLTF_NEAREST = 9728 };
enum { SPR_GLTF_REPEAT = 10497, SPR_GLTF_CLAMP = 33071, SPR_GLTF_MIRROR = 33648 };

typedef struct spr_gltf_model {
    spr_builder *builder;
    spr_gltf *gltf;
    spr_model_mesh *meshes;
    spr_model_instance *instances;
    spr_model_material *materials;
    /* By the file's numbering, each NULL until it is read. The default material comes last. */
    const spr_model_mesh **mesh_of;
    const spr_model_material **material_of;
    spr_stored_image **image_of;
    spr_image_batch images;
} spr_gltf_model;

/* Decodes the views that the document's packing compresses. */
spr_status spr_gltf_unpack_views(spr_builder *builder, spr_gltf *gltf);

/* Reads all but the material. The part may turn out to have no triangles. */
spr_status spr_gltf_read_part(spr_builder *builder, spr_gltf *gltf, const json_t *primitive,
                              spr_model_part *part);

/* The model's number for the file's material `index`, which is NULL for the default. */
spr_status spr_gltf_use_material(spr_gltf_model *job, const json_t *index, uint32_t *number);

#endif
