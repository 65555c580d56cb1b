/* Mesh files. */
#include "scene.h"

DEFINE_HANDLE(model, spr_model, spr_model_release)

NATIVE(load_model) {
    static const field model_fields[] = {
        FIELD(FLOATS, spr_model, up), FIELD(BOOL, spr_model, up_is_stated), {0}};
    static const field instance_fields[] = {
        FIELD(TEXT, spr_model_instance, name), FIELD(FLOATS, spr_model_instance, to_world), {0}};
    static const field material_fields[] = {FIELD(TEXT, spr_model_material, name), {0}};
    static const field warning_fields[] = {{.name = "text", .type = FIELD_TEXT}, {0}};
    const char *path;
    spr_load_def def;
    if (!PyArg_ParseTuple(arguments, "yO&", &path, load_def_from, &def)) return NULL;
    spr_model *m;
    native_call call;
    call_begin(&call);
    if (!call_end(&call, spr_model_load(path, &def, &m, &call.error))) return NULL;
    PyObject *content = Py_BuildValue(
        "NNNN", fields_to_dict(model_fields, m),
        fields_to_list(instance_fields, m->instances, m->instance_count, sizeof *m->instances),
        fields_to_list(material_fields, m->materials, m->material_count, sizeof *m->materials),
        fields_to_list(warning_fields, m->warnings, m->warning_count, sizeof *m->warnings));
    return Py_BuildValue("NN", model_wrap(m), content);
}

NATIVE(add_model) {
    static const field copy_fields[] = {FIELD(FLOATS, spr_instance_def, to_world),
                                        FIELD(UNSIGNED, spr_instance_def, mask),
                                        FIELD(SIGNED, spr_instance_def, id),
                                        {0}};
    shared_scene *shared;
    spr_model *model;
    PyObject *options;
    spr_instance_def copy = spr_instance_def_default();
    if (!PyArg_ParseTuple(arguments, "O&O&O", scene_from, &shared, model_from, &model, &options) ||
        !fields_read(copy_fields, options, &copy))
        return NULL;
    spr_model_def def = spr_model_def_default();
    def.to_world = &copy.to_world;
    def.ids = &copy.id;
    def.mask = copy.mask;
    spr_model_handles first;
    native_call call;
    if (!IN_SCENE(
            shared, TO_EDIT, &call,
            spr_scene_add_model(shared->scene, shared->device, model, &def, &first, &call.error)))
        return NULL;
    return Py_BuildValue("II", first.first_instance, first.first_material);
}

PyMethodDef model_functions[] = {FUNCTION(load_model), FUNCTION(add_model), {0}};
