/* A glTF's default scene. The nodes are walked twice: once to read the meshes and count their
 * instances, so that a bomb is refused before it takes memory, and once to place them. */
#include "io/meshes/gltf_model.h"

#include "io/splats/gltf_primitive.h"

/* ---- Meshes ---- */

static spr_status read_mesh(spr_gltf_model *job, const json_t *item, spr_model_mesh *mesh) {
    spr_builder *builder = job->builder;
    const json_t *primitives = json_object_get(item, "primitives");
    spr_model_part *parts;
    SPR_TRY(spr_builder_allocate(builder, json_array_size(primitives), sizeof *parts, &parts));
    *mesh = (spr_model_mesh){.parts = parts};
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        if (spr_gltf_holds_splats(primitive)) continue;
        if (!spr_gltf_holds_triangles(primitive)) {
            if (json_object_get(primitive, "mode"))
                SPR_TRY(spr_builder_warn(builder, SPR_NO_POINTS_OR_LINES));
            continue;
        }
        spr_model_part *part = &parts[mesh->part_count];
        SPR_TRY(spr_gltf_read_part(builder, job->gltf, primitive, part));
        if (part->triangle_count == 0) continue;
        SPR_TRY(
            spr_gltf_use_material(job, json_object_get(primitive, "material"), &part->material));
        mesh->part_count++;
        mesh->triangle_count += part->triangle_count;
    }
    return spr_builder_copy_text(builder, spr_json_text(item, "name"), &mesh->name);
}

/* The node's mesh, which is one of the model's only if it has triangles. */
static spr_status use_mesh(spr_gltf_model *job, const json_t *node, const spr_model_mesh **mesh) {
    static const spr_model_mesh nothing;
    spr_error *error = job->builder->error;
    const json_t *item, *index = json_object_get(node, "mesh");
    SPR_TRY(spr_gltf_item(job->gltf, "meshes", index, &item, error));
    const size_t number = (size_t)json_number_value(index);
    if (!job->mesh_of[number]) {
        spr_model_mesh *next = &job->meshes[job->builder->model->mesh_count];
        const spr_status status = read_mesh(job, item, next);
        if (status != SPR_OK)
            return SPR_FAIL(error, status, "mesh %zu: %s", number, error->message);
        job->mesh_of[number] = next->triangle_count ? next : &nothing;
        job->builder->model->mesh_count += next->triangle_count > 0;
    }
    *mesh = job->mesh_of[number];
    return SPR_OK;
}

/* ---- Instances ---- */

enum { TRANSLATION, ROTATION, SCALE, COPY_ATTRIBUTE_COUNT };

/* What a node places: its mesh once, or as often as its instancing extension says. */
typedef struct {
    const spr_model_mesh *mesh;
    size_t count;
    spr_gltf_accessor attributes[COPY_ATTRIBUTE_COUNT]; /* an absent one has no width */
} copies;

static spr_status open_copies(spr_gltf_model *job, const json_t *node, const spr_affine *to_world,
                              copies *opened, spr_error *error) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    *opened = (copies){0};
    /* A scale of zero is how glTF hides a node. */
    if (spr_affine_is_flat(to_world)) return SPR_OK;
    SPR_TRY(use_mesh(job, node, &opened->mesh));
    if (opened->mesh->triangle_count == 0) return SPR_OK;

    const json_t *attributes =
        json_object_get(spr_gltf_extension(node, SPR_GLTF_INSTANCING), "attributes");
    bool is_counted = false;
    opened->count = 1;
    for (int i = 0; i < COPY_ATTRIBUTE_COUNT; i++) {
        const json_t *index = json_object_get(attributes, names[i]);
        if (!index) continue;
        spr_gltf_accessor *accessor = &opened->attributes[i];
        SPR_TRY(
            spr_blame(names[i], spr_gltf_accessor_open(job->gltf, index, accessor, error), error));
        if (!is_counted) opened->count = accessor->count;
        is_counted = true;
        const size_t width = i == ROTATION ? 4 : 3;
        if (accessor->width != width || accessor->count != opened->count)
            return SPR_DAMAGED(error, "%s is not %zu x %zu numbers", names[i], opened->count,
                               width);
    }
    return SPR_OK;
}

static spr_affine transform_of_copy(const copies *all, size_t index) {
    double values[COPY_ATTRIBUTE_COUNT][4] = {[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}};
    for (int i = 0; i < COPY_ATTRIBUTE_COUNT; i++) {
        for (size_t c = 0; c < all->attributes[i].width; c++) {
            float value;
            spr_gltf_accessor_gather(&all->attributes[i], c, index, index + 1, &value, 0);
            values[i][c] = value;
        }
    }
    return spr_gltf_transform(values[TRANSLATION], values[ROTATION], values[SCALE]);
}

static spr_status count_node(void *user, const json_t *node, const spr_affine *to_world,
                             spr_error *error) {
    spr_gltf_model *job = user;
    copies all;
    SPR_TRY(open_copies(job, node, to_world, &all, error));
    job->builder->model->instance_count += all.count;
    if (job->builder->model->instance_count <= SPR_MAX_INSTANCES) return SPR_OK;
    return SPR_FAIL(error, SPR_OVER_LIMIT, "the scene has over %d instances", SPR_MAX_INSTANCES);
}

static spr_status place_node(void *user, const json_t *node, const spr_affine *to_world,
                             spr_error *error) {
    spr_gltf_model *job = user;
    copies all;
    SPR_TRY(open_copies(job, node, to_world, &all, error));
    if (all.count == 0) return SPR_OK;
    spr_model_instance instance = {.mesh = (uint32_t)(all.mesh - job->meshes)};
    SPR_TRY(spr_builder_copy_text(job->builder, spr_json_text(node, "name"), &instance.name));
    for (size_t i = 0; i < all.count; i++) {
        spr_affine placed = spr_affine_compose(*to_world, transform_of_copy(&all, i));
        if (!spr_affine_round(&placed, &instance.to_world))
            return SPR_DAMAGED(error, "the transform of an instance is not finite");
        if (!spr_affine_is_flat(&placed))
            job->instances[job->builder->model->instance_count++] = instance;
    }
    return SPR_OK;
}

/* ---- The document ---- */

/* An extension that is only used comes with plain data to fall back on. */
static spr_status meet_requirement(void *builder, const char *name, spr_error *error) {
    static const char *const understood[] = {
        "KHR_mesh_quantization", SPR_GLTF_INSTANCING, SPR_GLTF_TEXTURE_TRANSFORM, SPR_GLTF_WEBP,
        SPR_GLTF_EMISSIVE_STRENGTH, SPR_GLTF_IOR, SPR_GLTF_SPECULAR, SPR_GLTF_TRANSMISSION,
        SPR_GLTF_UNLIT, SPR_GLTF_VOLUME,
        /* These have no bearing on meshes. */
        "KHR_lights_punctual", SPR_GLTF_SPLATS, SPR_GLTF_SPZ, SPR_GLTF_OLD_SPZ, NULL};
    /* A surface is still itself without these, and Khronos's own samples require them. */
    static const char *const finishes[] = {"KHR_materials_anisotropy", "KHR_materials_clearcoat",
                                           "KHR_materials_dispersion", "KHR_materials_iridescence",
                                           "KHR_materials_sheen",      NULL};
    if (spr_gltf_is_among(name, finishes))
        return spr_builder_warn(builder, "materials are read without their %s", name);
    return spr_gltf_is_among(name, understood) ? SPR_OK : spr_gltf_refuse_extension(name, error);
}

static spr_status allocate_lists(spr_gltf_model *job) {
    spr_builder *builder = job->builder;
    const size_t meshes = spr_gltf_count(job->gltf, "meshes"),
                 materials = spr_gltf_count(job->gltf, "materials") + 1,
                 images = spr_gltf_count(job->gltf, "images");
    SPR_TRY(spr_builder_allocate(builder, meshes, sizeof *job->meshes, &job->meshes));
    SPR_TRY(spr_builder_allocate(builder, materials, sizeof *job->materials, &job->materials));
    SPR_TRY(spr_builder_allocate(builder, meshes, sizeof(void *), &job->mesh_of));
    SPR_TRY(spr_builder_allocate(builder, materials, sizeof(void *), &job->material_of));
    SPR_TRY(spr_builder_allocate(builder, images, sizeof(void *), &job->image_of));
    builder->model->meshes = job->meshes;
    builder->model->materials = job->materials;
    return spr_image_batch_open(&job->images, builder, images);
}

static spr_status read_scene(spr_gltf_model *job) {
    spr_builder *builder = job->builder;
    spr_model *model = builder->model;
    SPR_TRY(spr_gltf_visit_requirements(job->gltf, meet_requirement, builder, builder->error));
    if (job->gltf->packing) SPR_TRY(spr_gltf_unpack_views(builder, job->gltf));
    SPR_TRY(allocate_lists(job));
    SPR_TRY(spr_gltf_place_nodes(job->gltf, count_node, job, builder->error));
    SPR_TRY(spr_builder_allocate(builder, model->instance_count, sizeof *job->instances,
                                 &job->instances));
    model->instances = job->instances;
    model->instance_count = 0;
    SPR_TRY(spr_gltf_place_nodes(job->gltf, place_node, job, builder->error));
    for (size_t i = 0; i < spr_gltf_count(job->gltf, "buffers"); i++)
        SPR_TRY(spr_builder_adopt(builder, &job->gltf->buffers[i]));
    return spr_image_batch_decode(&job->images, builder, job->materials);
}

spr_status spr_read_gltf_model(spr_builder *builder, spr_gltf *gltf) {
    spr_gltf_model job = {.builder = builder, .gltf = gltf};
    builder->bundle = &gltf->bundle;
    const spr_status status = read_scene(&job);
    builder->bundle = NULL;
    spr_image_batch_close(&job.images);
    return status;
}
