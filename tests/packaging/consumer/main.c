/* Renders the capture that it is given, and prints the mean alpha. */
#include <splatray/io.h>

#include <stdio.h>

enum { WIDTH = 48, HEIGHT = 32 };

/* The library has a function of this name too, which must not clash. */
int mirror_edit(void) { return 0; }

static spr_status render(const char *path, float *rgba, spr_error *error) {
    spr_device *device;
    spr_scene *scene;
    spr_splats *splats;
    spr_splats_def def = spr_splats_def_default();
    spr_instance_def instance = spr_instance_def_default();
    SPR_TRY(spr_device_create(NULL, &device, error));
    SPR_TRY(spr_splats_load(path, NULL, &splats, error));
    spr_splats_describe(splats, &def);
    SPR_TRY(spr_geometry_create_splats(device, &def, &instance.geometry, error));
    SPR_TRY(spr_scene_create(device, &scene, error));
    SPR_TRY(spr_scene_add(scene, &instance, NULL, error));
    SPR_TRY(spr_scene_commit(scene, error));

    const spr_view view = {{0, -1, -4}, {0, 0, 0}, {0, -1, 0}, 50};
    spr_camera camera = spr_camera_default();
    SPR_TRY(spr_camera_look_at(&camera, &view, WIDTH, HEIGHT, error));
    spr_render_def frame = spr_render_def_default();
    frame.rgba = rgba;
    return spr_render(scene, &camera, &frame, error);
}

int main(int count, char **arguments) {
    static float rgba[WIDTH * HEIGHT][4];
    spr_error error = {.message = "give a capture"};
    if (count != 2 || render(arguments[1], rgba[0], &error) != SPR_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    double sum = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) sum += rgba[i][3];
    printf("%.6f\n", sum / (WIDTH * HEIGHT));
    return mirror_edit();
}
