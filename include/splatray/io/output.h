/* Files that appear whole or not at all. Include <splatray/io.h>.
 *
 * Bytes go to a temporary file beside the target, which takes the target's name on commit. So a
 * failure, a full disk or a kill damages no existing file. The new file keeps the old one's
 * permissions, and a symbolic link is followed. Devices and pipes are written in place. */
#ifndef SPLATRAY_IO_OUTPUT_H
#define SPLATRAY_IO_OUTPUT_H

#include <splatray/splatray.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spr_output spr_output;

/* Tells, ahead of long work, whether `path` could be opened. Leaves no trace. */
SPR_API spr_status spr_output_check(const char *path, spr_error *error);

SPR_API spr_status spr_output_open(const char *path, spr_output **output, spr_error *error);
SPR_API spr_status spr_output_write(spr_output *output, const void *bytes, size_t size,
                                    spr_error *error);

/* Ends and frees `count` outputs, given the `status` of writing them. If that is SPR_OK, they take
 * their names once all are safely on disk. Otherwise they are discarded, some may be NULL, and
 * `status` is returned. */
SPR_API spr_status spr_output_finish(spr_output *const *outputs, size_t count, spr_status status,
                                     spr_error *error);

#ifdef __cplusplus
}
#endif

#endif
