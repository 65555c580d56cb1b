#include "models.h"

#include <jpeglib.h>
#include <meshoptimizer.h>
#include <png.h>

spr_model *load_model(const char *path) {
    spr_model *model;
    spr_error error;
    if (spr_model_load(path, NULL, &model, &error) == SPR_OK) return model;
    fail_msg("%s", error.message);
    abort();
}

spr_model *load_model_blob(blob file, const char *name) {
    write_file(name, file);
    return load_model(name);
}

void assert_model_refused(blob file, const char *name, spr_status status, const char *cause) {
    spr_model *model;
    spr_error error = {.message = "it was read"};
    write_file(name, file);
    const spr_status got = spr_model_load(name, NULL, &model, &error);
    assert_null(model);
    if (got != status || strstr(error.message, name) != error.message ||
        !strstr(error.message, cause))
        fail_msg("wanted %d and \"%s\", got %d and \"%s\"", status, cause, got, error.message);
}

void assert_warned(const spr_model *model, const char *words) {
    for (size_t i = 0; i < model->warning_count; i++)
        if (strstr(model->warnings[i], words)) return;
    fail_msg("no warning of \"%s\"; the first is \"%s\"", words,
             model->warning_count ? model->warnings[0] : "");
}

void assert_corners(const spr_model_part *part, const char *indices) {
    blob got = text_blob("");
    for (size_t i = 0; i < 3 * part->triangle_count; i++)
        add_text(&got, "%s%zu", i && i % 3 == 0 ? " " : "", spr_model_part_index(part, i));
    assert_string_equal((char *)got.bytes, indices);
    free(got.bytes);
}

/* ---- glTF ---- */

blob rectangle_buffer(void) {
    blob buffer = {0};
    for (int i = 0; i < 4; i++) {
        ADD(&buffer, int16_t, (int16_t)(i % 2 * 2), (int16_t)(i / 2 * 4), -1, 0);
        ADD(&buffer, int8_t, 0, 0, 127, 0);
        ADD(&buffer, uint8_t, 255, 51, 0, 102);
    }
    ADD(&buffer, uint16_t, 0, 1, 2, 2, 1, 3);
    ADD(&buffer, uint8_t, 3, 2, 1, 0);
    ADD(&buffer, float, 10, 0, 0, 0, 20, 0, 2, 2, 2, 0, 0, 0);
    return buffer;
}

blob rectangle_json(const char *const *edits, size_t extra_size) {
    blob json = {0};
    add_text(&json,
             "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
             "'meshes':[{'name':'sheet','primitives':[{'indices':4,'attributes':"
             "{'POSITION':0,'NORMAL':1,'TEXCOORD_1':2,'COLOR_0':3}}]}],'accessors':["
             "{'bufferView':0,'componentType':5122,'count':4,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':8,'componentType':5120,'normalized':true,'count':4,"
             "'type':'VEC3'},"
             "{'bufferView':0,'componentType':5123,'count':4,'type':'VEC2'},"
             "{'bufferView':0,'byteOffset':12,'componentType':5121,'count':4,'type':'VEC4'},"
             "{'bufferView':1,'componentType':5123,'count':6,'type':'SCALAR'},"
             "{'bufferView':2,'componentType':5121,'count':4,'type':'SCALAR'},"
             "{'bufferView':3,'componentType':5126,'count':2,'type':'VEC3'},"
             "{'bufferView':3,'byteOffset':24,'componentType':5126,'count':2,'type':'VEC3'},"
             "{'componentType':5126,'count':9e7,'type':'VEC3'}],"
             "'bufferViews':[{'buffer':0,'byteLength':64,'byteStride':16},"
             "{'buffer':0,'byteOffset':64,'byteLength':12},"
             "{'buffer':0,'byteOffset':76,'byteLength':4},"
             "{'buffer':0,'byteOffset':80,'byteLength':48},"
             "{'buffer':0,'byteOffset':128,'byteLength':%zu}],'buffers':[{}]}",
             extra_size);
    for (; *edits; edits += 2) json = replace(json, edits[0], edits[1]);
    return json;
}

static blob wrap_in_glb(blob json, blob buffer) {
    const blob file = glb((char *)json.bytes, buffer);
    free(json.bytes);
    return file;
}

blob rectangle_glb(const char *const *edits, blob extra) {
    const blob json = rectangle_json(edits, extra.size);
    blob buffer = rectangle_buffer();
    append(&buffer, extra);
    return wrap_in_glb(json, buffer);
}

blob textured_rectangle(blob image) {
    static const char lists[] =
        "{'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],"
        "'textures':[{'source':0}],'images':[{'bufferView':4}],";
    return rectangle_glb((const char *[]){"{", lists, "'indices'", "'material':0,'indices'", NULL},
                         image);
}

blob meshopt_glb(size_t cells, const char *from, const char *to) {
    const size_t vertices = 2 * cells + 2, room = 4096 + 64 * cells;
    blob positions = {0}, indices = {0}, buffer = {allocate(2, room), 0}, json = {0};
    /* The exponential filter takes an integer with an exponent of 0 to the same float. */
    for (uint32_t i = 0; i < vertices; i++) ADD(&positions, uint32_t, i / 2, i % 2, 0);
    for (uint32_t i = 0; i < 2 * cells; i += 2)
        ADD(&indices, uint32_t, i, i + 2, i + 1, i + 1, i + 2, i + 3);
    const size_t first =
        meshopt_encodeVertexBuffer(buffer.bytes, room, positions.bytes, vertices, 12);
    buffer.size = first + meshopt_encodeIndexBuffer(buffer.bytes + first, room,
                                                    (void *)indices.bytes, 6 * cells);
    free(positions.bytes);
    free(indices.bytes);
    add_text(&json,
             "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_meshopt_compression'],"
             "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'buffers':[{},{}],"
             "'meshes':[{'primitives':[{'indices':1,'attributes':{'POSITION':0}}]}],'accessors':["
             "{'bufferView':0,'componentType':5126,'type':'VEC3','count':%1$zu},"
             "{'bufferView':1,'componentType':5125,'type':'SCALAR','count':%2$zu}],'bufferViews':["
             "{'buffer':1,'extensions':{'KHR_meshopt_compression':{'buffer':0,'byteLength':%3$zu,"
             "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','byteStride':12,'count':%1$zu}}},"
             "{'buffer':1,'extensions':{'KHR_meshopt_compression':{'buffer':0,'byteOffset':%3$zu,"
             "'byteLength':%4$zu,'mode':'TRIANGLES','byteStride':4,'count':%2$zu}}}]}",
             vertices, 6 * cells, first, buffer.size - first);
    return wrap_in_glb(replace(json, from, to), buffer);
}

/* ---- Images ---- */

const uint8_t four_pixels[16] = {255, 0, 0, 255, 0, 200, 0, 128, 0, 0, 90, 255, 1, 2, 3, 4};

blob png_file(void) {
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGBA};
    assert_true(png_image_write_to_file(&image, "made.png", 0, four_pixels, 0, NULL));
    return read_file("made.png");
}

blob webp_file(void) {
    write_webp("made.webp", 2, 2, four_pixels);
    return read_file("made.webp");
}

blob jpeg_file(uint8_t grey) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    blob file = {0};
    uint8_t row[16];
    memset(row, grey, sizeof row);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file.bytes, &file.size);
    jpeg.image_width = sizeof row;
    jpeg.image_height = 8;
    jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height)
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return file;
}

/* ---- PLY ---- */

#define PYRAMID_HEADER(encoding, faces)                                                            \
    "ply\nformat " encoding " 1.0\nelement vertex 5\nproperty float x\nproperty float y\n"         \
    "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"            \
    "element face " faces "\nproperty uchar flags\nproperty list uchar int vertex_indices\n"       \
    "end_header\n"

const char pyramid_ply[] = PYRAMID_HEADER(
    "ascii",
    "5") "0 0 0 255 128 0\n2 0 0 255 128 0\n0 2 0 255 128 0\n2 2 0 255 128 0\n1 1 3 255 128 0\n"
         "9 3 0 1 4\n9 3 1 3 4\n9 3 3 2 4\n9 3 2 0 4\n9 4 0 2 3 1\n";

static void add_word(blob *file, const void *word, bool big_endian) {
    for (int i = 0; i < 4; i++) add_bytes(file, (const char *)word + (big_endian ? 3 - i : i), 1);
}

blob binary_pyramid(bool big_endian, bool only_triangles) {
    static const float points[5][3] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {2, 2, 0}, {1, 1, 3}};
    static const int faces[][5] = {{3, 0, 1, 4}, {3, 1, 3, 4}, {3, 3, 2, 4},   {3, 2, 0, 4},
                                   {3, 0, 2, 3}, {3, 0, 3, 1}, {4, 0, 2, 3, 1}};
    const int count = only_triangles ? 6 : 5;
    blob file = {0};
    add_text(&file, PYRAMID_HEADER("binary_%s_endian", "%d"), big_endian ? "big" : "little", count);
    for (int i = 0; i < 5; i++) {
        for (int c = 0; c < 3; c++) add_word(&file, &points[i][c], big_endian);
        ADD(&file, uint8_t, 255, 128, 0);
    }
    for (int i = 0; i < count; i++) {
        const int *face = faces[i == 4 && !only_triangles ? 6 : i];
        ADD(&file, uint8_t, 9, (uint8_t)face[0]);
        for (int c = 1; c <= face[0]; c++) add_word(&file, &face[c], big_endian);
    }
    return file;
}

/* ---- assimp's formats ---- */

const char square_obj[] = "mtllib square.mtl\no lid\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\n"
                          "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 -1/4\n";

const char triangle_dae[] =
    "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset><up_axis>Z_UP</up_axis></asset>\n"
    "<library_geometries><geometry id='g'><mesh><source id='p'>\n"
    "<float_array id='a' count='9'>0 0 0 1 0 0 0 0 2</float_array><technique_common>\n"
    "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/>\n"
    "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>\n"
    "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>\n"
    "<triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>\n"
    "</triangles></mesh></geometry></library_geometries>\n"
    "<library_visual_scenes><visual_scene id='s'>\n"
    "<node id='near' name='near'><instance_geometry url='#g'/></node>\n"
    "<node id='far' name='far'><translate>5 0 0</translate><instance_geometry url='#g'/></node>\n"
    "</visual_scene></library_visual_scenes>\n"
    "<scene><instance_visual_scene url='#s'/></scene></COLLADA>\n";

const char triangle_fbx[] =
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
    "GlobalSettings: {\n Properties70: {\n  P: \"UpAxis\", \"int\", \"Integer\", \"\",1\n"
    "  P: \"UpAxisSign\", \"int\", \"Integer\", \"\",1\n }\n}\nObjects: {\n"
    " Geometry: 1, \"Geometry::sail\", \"Mesh\" {\n  Vertices: *9 {\n   a: 0,0,0,1,0,0,0,2,0\n  }\n"
    "  PolygonVertexIndex: *3 {\n   a: 0,1,-3\n  }\n }\n"
    " Model: 2, \"Model::boat\", \"Mesh\" {\n  Properties70: {\n"
    "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",0,0,7\n  }\n }\n}\n"
    "Connections: {\n C: \"OO\",2,0\n C: \"OO\",1,2\n}\n";

blob binary_stl(void) {
    blob file = text_blob("solid, though it is binary");
    add_zeros(&file, 80 - file.size);
    ADD(&file, uint32_t, 2);
    for (int i = 0; i < 2; i++) {
        ADD(&file, float, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, (float)(1 - i), (float)(4 * i));
        add_zeros(&file, 2);
    }
    return file;
}
