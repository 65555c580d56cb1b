#include "buffer.h"

#include <stdlib.h>

static spr_status allocate_host(cli_buffer *buffer, spr_error *error) {
    buffer->host = malloc(buffer->bytes);
    if (buffer->host) return SPR_OK;
    return spr_fail(error, SPR_NO_MEMORY, "no memory for %zu MB of output",
                    buffer->bytes / 1000000);
}

spr_status buffer_create(cli_buffer *buffer, spr_device *device, spr_memory memory, size_t bytes,
                         spr_error *error) {
    /* An empty array still gets an address, since NULL means that it is not wanted. */
    *buffer = (cli_buffer){.bytes = bytes ? bytes : 1};
    if (memory == SPR_DEVICE_MEMORY) {
        buffer->device = device;
        return spr_device_allocate(device, buffer->bytes, &buffer->data, error);
    }
    SPR_TRY(allocate_host(buffer, error));
    buffer->data = buffer->host;
    return SPR_OK;
}

spr_status buffer_fetch(cli_buffer *buffer, spr_error *error) {
    if (!buffer->device) return SPR_OK;
    if (!buffer->host) SPR_TRY(allocate_host(buffer, error));
    return spr_device_copy(buffer->device, buffer->host, buffer->data, buffer->bytes, error);
}

void buffer_release(cli_buffer *buffer) {
    if (buffer->device && buffer->data) spr_device_free(buffer->device, buffer->data);
    free(buffer->host);
}
