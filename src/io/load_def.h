/* The options that the splat and mesh loaders share. */
#ifndef SPLATRAY_IO_LOAD_DEF_H
#define SPLATRAY_IO_LOAD_DEF_H

#include <splatray/io/splats.h>

/* Copies a caller's def, which may be older and so smaller, over `def`, which has the defaults.
 * `given` may be NULL. `type` names the struct. */
spr_status spr_take_def(const void *given, void *def, const char *type, spr_error *error);

/* Refuses to decode to `bytes` if that is out of proportion to what is stored. */
spr_status spr_check_decoded_size(const spr_load_def *def, size_t stored_bytes, size_t bytes,
                                  spr_error *error);

#endif
