/* An array that the library reads or writes, either on the host or on the device. */
#ifndef SPLATRAY_CLI_BUFFER_H
#define SPLATRAY_CLI_BUFFER_H

#include <splatray/splatray.h>

typedef struct cli_buffer {
    void *data;         /* for the library; NULL in a buffer that was never created */
    void *host;         /* for files; up to date after buffer_fetch */
    spr_device *device; /* NULL when the two are the same */
    size_t bytes;
} cli_buffer;

spr_status buffer_create(cli_buffer *buffer, spr_device *device, spr_memory memory, size_t bytes,
                         spr_error *error);
spr_status buffer_fetch(cli_buffer *buffer, spr_error *error);
void buffer_release(cli_buffer *buffer);

#endif
