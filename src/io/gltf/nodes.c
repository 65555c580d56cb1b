#include "io/gltf/gltf.h"
#include "io/input_limits.h"

#include <stdlib.h>

typedef struct {
    const spr_gltf *gltf;
    spr_gltf_place_fn place;
    void *user;
    bool *visited;
    spr_error *error;
} walk;

static spr_status optional_numbers(const json_t *node, const char *key, size_t count,
                                   double *numbers, spr_error *error) {
    return json_object_get(node, key) ? spr_json_numbers(node, key, count, numbers, error) : SPR_OK;
}

spr_affine spr_gltf_transform(const double translation[3], const double xyzw[4],
                              const double scale[3]) {
    spr_affine all = spr_affine_from_parts((double[]){xyzw[3], xyzw[0], xyzw[1], xyzw[2]}, scale);
    for (int row = 0; row < 3; row++) all.m[row][3] = translation[row];
    return all;
}

static spr_status read_transform(const json_t *node, spr_affine *local, spr_error *error) {
    if (json_object_get(node, "matrix")) {
        double columns[16];
        SPR_TRY(spr_json_numbers(node, "matrix", 16, columns, error));
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                local->m[row][column] = columns[4 * column + row];
        return SPR_OK;
    }
    double translation[3] = {0}, xyzw[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    SPR_TRY(optional_numbers(node, "translation", 3, translation, error));
    SPR_TRY(optional_numbers(node, "rotation", 4, xyzw, error));
    SPR_TRY(optional_numbers(node, "scale", 3, scale, error));
    *local = spr_gltf_transform(translation, xyzw, scale);
    return SPR_OK;
}

static spr_status visit(const walk *tree, const json_t *siblings, spr_affine parent, int depth) {
    spr_error *error = tree->error;
    for (size_t i = 0; i < json_array_size(siblings); i++) {
        const json_t *node, *index = json_array_get(siblings, i);
        SPR_TRY(spr_gltf_item(tree->gltf, "nodes", index, &node, error));
        const size_t number = (size_t)json_number_value(index);
        if (tree->visited[number])
            return SPR_DAMAGED(error, "node %zu is its own ancestor, or has two parents", number);
        tree->visited[number] = true;
        if (depth > SPR_MAX_TREE_DEPTH)
            return SPR_FAIL(error, SPR_OVER_LIMIT, "nodes are over %d deep", SPR_MAX_TREE_DEPTH);

        spr_affine local;
        SPR_TRY(read_transform(node, &local, error));
        const spr_affine to_world = spr_affine_compose(parent, local);
        if (!isfinite(spr_affine_determinant(&to_world)))
            return SPR_DAMAGED(error, "the transform of node %zu is not finite", number);
        if (json_object_get(node, "mesh")) SPR_TRY(tree->place(tree->user, node, &to_world, error));
        SPR_TRY(visit(tree, json_object_get(node, "children"), to_world, depth + 1));
    }
    return SPR_OK;
}

spr_status spr_gltf_place_nodes(const spr_gltf *gltf, spr_gltf_place_fn place, void *user,
                                spr_error *error) {
    size_t index = 0;
    SPR_TRY(spr_json_optional_size(gltf->root, "scene", &index, error));
    const json_t *scene = json_array_get(json_object_get(gltf->root, "scenes"), index);
    if (!scene) return SPR_DAMAGED(error, "the glTF has no scene %zu", index);
    const size_t node_count = spr_gltf_count(gltf, "nodes");
    const walk tree = {gltf, place, user, calloc(node_count + 1, sizeof(bool)), error};
    if (!tree.visited) return SPR_OUT_OF_MEMORY(error);
    const spr_status status =
        visit(&tree, json_object_get(scene, "nodes"), spr_affine_identity(), 1);
    free(tree.visited);
    return status;
}

spr_status spr_gltf_primitives_of(const spr_gltf *gltf, const json_t *node,
                                  const spr_affine *to_world, json_t **primitives,
                                  spr_error *error) {
    const json_t *mesh;
    SPR_TRY(spr_gltf_item(gltf, "meshes", json_object_get(node, "mesh"), &mesh, error));
    *primitives = spr_affine_is_flat(to_world) ? NULL : json_object_get(mesh, "primitives");
    return SPR_OK;
}
