#include "io/bytes.h"
#include "io/meshes/formats.h"

#include <ctype.h>

enum { STL_COUNT_OFFSET = 80, STL_HEADER_SIZE = 84, STL_TRIANGLE_SIZE = 50 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* OBJ has no signature, but soon comes to a vertex or to its materials. */
static bool looks_like_obj(const char *text) {
    return starts_with(text, "v ") || strstr(text, "\nv ") || starts_with(text, "mtllib ") ||
           strstr(text, "\nmtllib ");
}

static bool by_signature(const char *text, spr_mesh_format *format) {
    const char *word = text + strspn(text, " \t\r\n");
    if (starts_with(text, "glTF"))
        *format = SPR_MESH_GLB;
    else if (starts_with(text, "ply") && isspace((uint8_t)text[3]))
        *format = SPR_MESH_PLY;
    else if (starts_with(text, "Kaydara FBX Binary") || starts_with(word, "; FBX"))
        *format = SPR_MESH_FBX;
    else
        return false;
    return true;
}

static bool by_text(const char *text, spr_mesh_format *format) {
    const char *word = text + strspn(text, " \t\r\n");
    if (word[0] == '{')
        *format = SPR_MESH_GLTF;
    else if (word[0] == '<' && strstr(word, "<COLLADA"))
        *format = SPR_MESH_DAE;
    else if (starts_with(word, "solid"))
        *format = SPR_MESH_STL;
    else if (looks_like_obj(word))
        *format = SPR_MESH_OBJ;
    else
        return false;
    return true;
}

/* assimp would read half of a text STL without a word. */
static spr_status check_stl_ending(const spr_input *input, spr_error *error) {
    char end[1024 + 1] = {0};
    const size_t size = spr_min_size(input->size, sizeof end - 1);
    SPR_TRY(spr_input_read(input, input->size - size, size, end, error));
    if (strcasestr(end, "endsolid") || strcasestr(end, "end solid")) return SPR_OK;
    return SPR_DAMAGED(error, "truncated: the STL ends before its 'endsolid'");
}

bool spr_has_mesh_extension(const char *path, spr_mesh_format *format) {
    static const char *const extensions[] = {".obj", ".fbx", ".stl", ".dae"};
    for (*format = SPR_MESH_OBJ; *format <= SPR_MESH_DAE; ++*format)
        if (spr_has_extension(path, extensions[*format - SPR_MESH_OBJ])) return true;
    return false;
}

spr_status spr_recognise_mesh_file(const spr_input *input, const char *path,
                                   spr_mesh_format *format, spr_error *error) {
    uint8_t start[4096 + 1] = {0};
    const size_t size = spr_min_size(input->size, sizeof start - 1);
    if (size == 0) return SPR_DAMAGED(error, "the file is empty");
    SPR_TRY(spr_input_read(input, 0, size, start, error));
    const char *text = (const char *)start + spr_bom_size(start, size);
    const bool is_text = !memchr(start, 0, size);

    /* A binary STL may start with any words, but its size gives it away. */
    const size_t stl_size =
        STL_HEADER_SIZE + (size_t)STL_TRIANGLE_SIZE * spr_load_u32(start + STL_COUNT_OFFSET);
    *format = SPR_MESH_STL;
    if (input->size == stl_size) return SPR_OK;
    if (by_signature(text, format)) return SPR_OK;
    if (is_text && by_text(text, format))
        return *format == SPR_MESH_STL ? check_stl_ending(input, error) : SPR_OK;

    if (starts_with(text, SPR_LFS_SIGNATURE))
        return SPR_FAIL(error, SPR_UNSUPPORTED, SPR_LFS_REFUSAL);
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
        return SPR_FAIL(error, SPR_UNSUPPORTED, SPR_UTF16_REFUSAL);
    if (!spr_has_mesh_extension(path, format))
        return SPR_DAMAGED(error, "not a mesh file (glTF, PLY, OBJ, FBX, STL or DAE)");
    if (*format != SPR_MESH_STL || is_text) return SPR_OK;
    return SPR_DAMAGED(error, "%s: the STL has %zu bytes, and its header promises %zu",
                       input->size < stl_size ? "truncated" : "too long", input->size, stl_size);
}
