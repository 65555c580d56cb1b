#ifndef SPLATRAY_IO_MESHES_BOUNDS_H
#define SPLATRAY_IO_MESHES_BOUNDS_H

#include <splatray/io/models.h>

/* Sets `model->bounds` from its instances. */
spr_status spr_model_find_bounds(spr_model *model, int threads, spr_error *error);

#endif
