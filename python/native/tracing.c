/* Frames and batches of rays. */
#include "scene.h"

NATIVE(render) {
    static const char *const looks[] = {"raster", "ray", NULL};
    static const field def_fields[] = {FIELD(POINTER, spr_render_def, rgba),
                                       FIELD(SIGNED, spr_render_def, memory),
                                       CHOICE(spr_render_def, look, looks),
                                       FIELD(FLOATS, spr_render_def, background),
                                       FIELD(UNSIGNED, spr_render_def, mask),
                                       FIELD(POINTER, spr_render_def, depth),
                                       FIELD(POINTER, spr_render_def, distance),
                                       FIELD(POINTER, spr_render_def, normal),
                                       FIELD(POINTER, spr_render_def, instance),
                                       FIELD(POINTER, spr_render_def, primitive),
                                       {0}};
    shared_scene *shared;
    spr_camera camera;
    PyObject *options;
    native_call call;
    spr_render_def def = spr_render_def_default();
    def.progress = call_progress(&call);
    return none_if(
        PyArg_ParseTuple(arguments, "O&O&O", scene_from, &shared, camera_from, &camera, &options) &&
        fields_read(def_fields, options, &def) &&
        IN_SCENE(shared, TO_TRACE, &call, spr_render(shared->scene, &camera, &def, &call.error)));
}

_Static_assert(sizeof(spr_hit) == 7 * sizeof(float), "Hits takes a hit for seven columns");

NATIVE(trace) {
    static const field def_fields[] = {
        FIELD(UNSIGNED, spr_trace_def, count),  FIELD(SIGNED, spr_trace_def, memory),
        FIELD(ROWS, spr_trace_def, origins),    FIELD(ROWS, spr_trace_def, directions),
        FIELD(POINTER, spr_trace_def, hits),    FIELD(UNSIGNED, spr_trace_def, mask),
        FIELD(ROWS, spr_trace_def, tmin),       FIELD(ROWS, spr_trace_def, tmax),
        FIELD(POINTER, spr_trace_def, normals), {0}};
    shared_scene *shared;
    PyObject *options;
    native_call call;
    spr_trace_def def = spr_trace_def_default();
    def.progress = call_progress(&call);
    return none_if(PyArg_ParseTuple(arguments, "O&O", scene_from, &shared, &options) &&
                   fields_read(def_fields, options, &def) &&
                   IN_SCENE(shared, TO_TRACE, &call, spr_trace(shared->scene, &def, &call.error)));
}

PyMethodDef tracing_functions[] = {FUNCTION(render), FUNCTION(trace), {0}};
