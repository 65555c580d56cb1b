/* Runs code that cannot be trusted with a stranger's file in a process of its own, where a crash,
 * a hang or a hunger for memory costs the host only an error. It is no defence against an exploit.
 */
#ifndef SPLATRAY_IO_MESHES_ASSIMP_CHILD_H
#define SPLATRAY_IO_MESHES_ASSIMP_CHILD_H

#include "io/input_file.h"

#include <stdio.h>

typedef struct spr_child {
    const char *name; /* of what runs there, for messages */
    spr_status (*task)(void *user, FILE *output, spr_error *error);
    void *user;
    size_t most_bytes; /* of new memory */
    unsigned most_seconds;
} spr_child;

/* Waits for the task, and loads what it wrote. The caller closes `output` in any case. */
spr_status spr_child_run(const spr_child *child, spr_input *output, spr_error *error);

#endif
