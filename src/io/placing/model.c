/* Adds a model to a scene: a geometry for each mesh, then its instances. All that can be refused
 * comes before the first instance, so a refusal leaves nothing to see. */
#include "io/affine.h"
#include "io/input_file.h"
#include "io/load_def.h"
#include "io/placing/looks.h"

#include <stdlib.h>

/* The arrays have an element for each mesh, or for each part of each mesh in turn. */
typedef struct {
    spr_device *device;
    const spr_model *model;
    spr_model_def def;
    spr_looks looks;
    spr_surfaces_def *surfaces;
    spr_build *builds;
    uint32_t *materials; /* the lowest handle among the mesh's parts */
    size_t part_count;
    spr_part *parts;
    void **part_buffers; /* what a part needs besides the model's own arrays */
    spr_error *error;
} placing;

/* ---- Geometries ---- */

/* Leaves the whole handle in the part's material offset. */
static spr_status describe_part(placing *job, const spr_model_part *source, size_t index) {
    spr_part_look look;
    SPR_TRY(spr_looks_of_part(&job->looks, source, &look, job->error));
    spr_part *part = &job->parts[index];
    *part = (spr_part){.primitive_count = source->triangle_count,
                       .vertices = source->positions,
                       .indices = source->indices,
                       .index_format = source->index_format,
                       .material_offset = look.material};
    if (!look.is_hidden && !look.texture) return SPR_OK;

    const size_t size = look.is_hidden ? sizeof(uint16_t[3]) : sizeof(spr_textured_triangle);
    void *buffer = job->part_buffers[index] = calloc(source->triangle_count, size);
    if (!buffer) return SPR_OUT_OF_MEMORY(job->error);
    if (look.is_hidden) { /* Degenerate triangles keep their numbers, and cost rays nothing. */
        part->indices = buffer;
        part->index_format = SPR_INDEX16;
    } else {
        spr_looks_map_texture(&job->looks, source, look.texture, buffer);
        part->data = (spr_primitive_data){.buffer = buffer, .size = size};
    }
    return SPR_OK;
}

/* Offsets count from the mesh's lowest handle, so a mesh of one material needs none. */
static spr_status describe_mesh(placing *job, size_t index, size_t first_part) {
    const spr_model_mesh *mesh = &job->model->meshes[index];
    spr_part *parts = &job->parts[first_part];
    spr_surfaces_def *def = &job->surfaces[index];
    *def = spr_surfaces_def_default();
    def->parts = parts;
    def->part_count = mesh->part_count;
    uint32_t lowest = UINT32_MAX;
    for (size_t i = 0; i < mesh->part_count; i++) {
        SPR_TRY(describe_part(job, &mesh->parts[i], first_part + i));
        def->textured |= parts[i].data.buffer != NULL;
        if (parts[i].material_offset < lowest) lowest = parts[i].material_offset;
    }
    for (size_t i = 0; i < mesh->part_count; i++) parts[i].material_offset -= lowest;
    job->materials[index] = lowest;
    job->builds[index].surfaces = def;
    return SPR_OK;
}

static spr_status build_geometries(placing *job) {
    const spr_model *model = job->model;
    for (size_t i = 0, part = 0; i < model->mesh_count; part += model->meshes[i++].part_count)
        SPR_TRY(describe_mesh(job, i, part));
    spr_build_def def = spr_build_def_default();
    def.builds = job->builds;
    def.count = model->mesh_count;
    def.progress = job->def.progress;
    return spr_geometries_build(job->device, &def, job->error);
}

/* ---- Instances ---- */

static spr_status transform_of(const placing *job, size_t copy, size_t instance,
                               spr_transform *to_world) {
    *to_world = job->model->instances[instance].to_world;
    if (!job->def.to_world) return SPR_OK;
    spr_affine both =
        spr_affine_compose(spr_affine_widen(&job->def.to_world[copy]), spr_affine_widen(to_world));
    if (spr_affine_round(&both, to_world) && !spr_affine_is_flat(&both)) return SPR_OK;
    return SPR_FAIL(job->error, SPR_BAD_ARGUMENT, "to_world[%zu]: it is singular or not finite",
                    copy);
}

static spr_status check_copies(const placing *job) {
    const size_t each = job->model->instance_count;
    if (job->def.count > SPR_MAX_INSTANCES / each)
        return SPR_FAIL(job->error, SPR_OVER_LIMIT, "count: %zu copies make over %d instances",
                        job->def.count, SPR_MAX_INSTANCES);
    spr_transform to_world;
    for (size_t i = 0; i < job->def.count * each; i++)
        SPR_TRY(transform_of(job, i / each, i % each, &to_world));
    return SPR_OK;
}

static spr_status add_instances(const placing *job, uint32_t *first) {
    const size_t each = job->model->instance_count;
    for (size_t i = 0; i < job->def.count * each; i++) {
        const uint32_t mesh = job->model->instances[i % each].mesh;
        spr_instance_def def = spr_instance_def_default();
        def.geometry = job->builds[mesh].geometry;
        def.material = job->materials[mesh];
        def.mask = job->def.mask;
        if (job->def.ids) def.id = job->def.ids[i / each];
        SPR_TRY(transform_of(job, i / each, i % each, &def.to_world));
        SPR_TRY(spr_scene_add(job->looks.scene, &def, i == 0 ? first : NULL, job->error));
    }
    return SPR_OK;
}

/* ---- The call ---- */

static spr_status allocate(placing *job) {
    const size_t meshes = job->model->mesh_count;
    for (size_t i = 0; i < meshes; i++) job->part_count += job->model->meshes[i].part_count;
    if (meshes == 0 || job->part_count == 0 || job->model->instance_count == 0)
        return SPR_FAIL(job->error, SPR_BAD_ARGUMENT, "model: it has no triangles");
    job->surfaces = calloc(meshes, sizeof *job->surfaces);
    job->builds = calloc(meshes, sizeof *job->builds);
    job->materials = calloc(meshes, sizeof *job->materials);
    job->parts = calloc(job->part_count, sizeof *job->parts);
    job->part_buffers = calloc(job->part_count, sizeof *job->part_buffers);
    if (job->surfaces && job->builds && job->materials && job->parts && job->part_buffers)
        return SPR_OK;
    return SPR_OUT_OF_MEMORY(job->error);
}

static void release(placing *job) {
    for (size_t i = 0; job->builds && i < job->model->mesh_count; i++)
        spr_geometry_release(job->builds[i].geometry);
    for (size_t i = 0; job->part_buffers && i < job->part_count; i++) free(job->part_buffers[i]);
    free(job->surfaces);
    free(job->builds);
    free(job->materials);
    free(job->parts);
    free(job->part_buffers);
    spr_looks_close(&job->looks);
}

static spr_status place(placing *job, spr_model_handles *handles) {
    SPR_TRY(allocate(job));
    SPR_TRY(check_copies(job));
    SPR_TRY(spr_looks_open(&job->looks, job->error));
    SPR_TRY(build_geometries(job));
    handles->first_material = job->looks.first_material;
    return add_instances(job, &handles->first_instance);
}

spr_status spr_scene_add_model(spr_scene *scene, spr_device *device, const spr_model *model,
                               const spr_model_def *def, spr_model_handles *handles,
                               spr_error *error) {
    if (!scene || !device || !model)
        return spr_fail(error, SPR_BAD_ARGUMENT, "scene, device or model is NULL");
    placing job = {.device = device,
                   .model = model,
                   .def = spr_model_def_default(),
                   .looks = {.scene = scene, .model = model},
                   .error = error};
    SPR_TRY(spr_take_def(def, &job.def, "spr_model_def", error));
    spr_model_handles added = {0};
    const spr_status status = place(&job, &added);
    release(&job);
    if (status == SPR_OK && handles) *handles = added;
    return status;
}
