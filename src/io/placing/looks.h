/* A model's materials and images, as a scene's materials and textures. */
#ifndef SPLATRAY_IO_PLACING_LOOKS_H
#define SPLATRAY_IO_PLACING_LOOKS_H

#include <splatray/io/models.h>

typedef struct spr_image_uses spr_image_uses;

/* Starts with its first two fields set. The caller closes it, even after a failure. */
typedef struct spr_looks {
    spr_scene *scene;
    const spr_model *model;
    uint32_t first_material; /* the handles of the model's materials follow it in order */
    spr_image_uses *uses;    /* for each image */
} spr_looks;

typedef struct spr_part_look {
    uint32_t material;          /* a handle */
    const spr_texture *texture; /* or NULL */
    bool is_hidden;             /* its alpha is below the cutoff everywhere */
} spr_part_look;

spr_status spr_looks_open(spr_looks *looks, spr_error *error);
void spr_looks_close(spr_looks *looks);

/* Adds to the scene whatever else the part needs. */
spr_status spr_looks_of_part(spr_looks *looks, const spr_model_part *part, spr_part_look *look,
                             spr_error *error);

/* Writes one element for each of the part's triangles. */
void spr_looks_map_texture(const spr_looks *looks, const spr_model_part *part,
                           const spr_texture *texture, spr_textured_triangle *triangles);

#endif
