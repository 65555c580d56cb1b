/* GLB: a header, a chunk of JSON, and a chunk that is the first buffer. */
#include "io/gltf/gltf.h"

#include <stdlib.h>

enum { HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, GLB_VERSION = 2 };
enum { GLB_MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BINARY_CHUNK = 0x004e4942 };

/* Takes the next chunk off the front of `left`. */
static spr_status take_chunk(spr_gltf_bytes *left, uint32_t *type, spr_gltf_bytes *chunk,
                             spr_error *error) {
    if (left->size < CHUNK_HEADER_SIZE ||
        spr_load_u32(left->bytes) > left->size - CHUNK_HEADER_SIZE)
        return SPR_DAMAGED(error, "truncated in a chunk of the GLB");
    *type = spr_load_u32(left->bytes + 4);
    *chunk = (spr_gltf_bytes){left->bytes + CHUNK_HEADER_SIZE, spr_load_u32(left->bytes)};
    left->bytes += CHUNK_HEADER_SIZE + chunk->size;
    left->size -= CHUNK_HEADER_SIZE + chunk->size;
    return SPR_OK;
}

spr_status spr_gltf_open_glb(spr_gltf *gltf, spr_input *input, const char *path, spr_error *error) {
    uint32_t header[3];
    SPR_TRY(spr_input_read(input, 0, HEADER_SIZE, header, error));
    if (header[1] != GLB_VERSION)
        return SPR_FAIL(error, SPR_UNSUPPORTED, "unknown GLB version %u", header[1]);
    if (header[2] > input->size || header[2] < HEADER_SIZE)
        return SPR_DAMAGED(error, "truncated: the GLB has %zu of its %u bytes", input->size,
                           header[2]);
    SPR_TRY(spr_input_load(input, error));

    spr_gltf_bytes left = {input->bytes + HEADER_SIZE, header[2] - HEADER_SIZE}, text, chunk;
    uint32_t type;
    SPR_TRY(take_chunk(&left, &type, &text, error));
    if (type != JSON_CHUNK) return SPR_DAMAGED(error, "the GLB does not start with its JSON");
    if (left.size) SPR_TRY(take_chunk(&left, &type, &chunk, error));
    if (type == BINARY_CHUNK) gltf->binary_chunk = chunk;
    /* Some writers pad with zeros where spaces belong. */
    while (text.size && !text.bytes[text.size - 1]) text.size--;

    json_t *root;
    SPR_TRY(spr_json_parse(&(spr_input){.size = text.size, .bytes = text.bytes}, &root, error));
    const spr_status status = spr_gltf_open(gltf, root, path, error);
    json_decref(root);
    return status;
}

static size_t chunk_size(spr_gltf_bytes content) {
    return content.size ? CHUNK_HEADER_SIZE + (content.size + 3) / 4 * 4 : 0;
}

static spr_status write_chunk(spr_output *output, uint32_t type, spr_gltf_bytes content,
                              spr_error *error) {
    if (content.size == 0) return SPR_OK;
    const uint32_t header[] = {(uint32_t)chunk_size(content) - CHUNK_HEADER_SIZE, type};
    SPR_TRY(spr_output_write(output, header, sizeof header, error));
    SPR_TRY(spr_output_write(output, content.bytes, content.size, error));
    return spr_output_write(output, type == JSON_CHUNK ? "   " : "\0\0\0", header[0] - content.size,
                            error);
}

static spr_status write_chunks(spr_output *output, spr_gltf_bytes text, spr_gltf_bytes binary,
                               spr_error *error) {
    const size_t size = HEADER_SIZE + chunk_size(text) + chunk_size(binary);
    if (size > UINT32_MAX)
        return SPR_FAIL(error, SPR_OVER_LIMIT, "a GLB holds under 4 GiB, and this needs %zu bytes",
                        size);
    const uint32_t header[] = {GLB_MAGIC, GLB_VERSION, (uint32_t)size};
    SPR_TRY(spr_output_write(output, header, sizeof header, error));
    SPR_TRY(write_chunk(output, JSON_CHUNK, text, error));
    return write_chunk(output, BINARY_CHUNK, binary, error);
}

spr_status spr_gltf_write_glb(spr_output *output, json_t *root, spr_gltf_bytes binary_chunk,
                              spr_error *error) {
    char *text;
    size_t size;
    spr_status status = spr_json_print(root, &text, &size, error);
    if (status == SPR_OK)
        status = write_chunks(output, (spr_gltf_bytes){(uint8_t *)text, size}, binary_chunk, error);
    free(text);
    return status;
}
