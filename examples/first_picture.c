/* A ring of splats about a ball, saved as first_picture.png. */
#include "example.h"

#include <splatray/io.h>

enum { SPLATS = 2000, WIDTH = 640, HEIGHT = 480 };

typedef struct {
    float centre[3], scale[3], rotation[4], opacity, dc[3];
} splat;

static spr_geometry *build_ring(spr_device *device) {
    static splat splats[SPLATS];
    for (int i = 0; i < SPLATS; i++) {
        const float share = (float)i / SPLATS, turn = 2.39996f * (float)i, radius = 1.3f + share;
        splats[i] = (splat){
            .centre = {radius * cosf(turn), radius * sinf(turn), 0},
            .scale = {0.02f, 0.05f, 0.01f},
            .rotation = {cosf(turn / 2), 0, 0, sinf(turn / 2)},
            .opacity = 0.9f,
            .dc = {1.7f, 1 - 2 * share, 3 * share - 1.5f},
        };
    }
    spr_splats_def def = spr_splats_def_default();
    def.count = SPLATS;
    def.centres = (spr_array){splats->centre, sizeof(splat)};
    def.scales = (spr_array){splats->scale, sizeof(splat)};
    def.rotations = (spr_array){splats->rotation, sizeof(splat)};
    def.opacities = (spr_array){&splats->opacity, sizeof(splat)};
    def.sh_dc = (spr_array){splats->dc, sizeof(splat)};
    spr_geometry *ring;
    MUST(spr_geometry_create_splats(device, &def, &ring, &error));
    return ring;
}

static spr_geometry *build_ball(spr_device *device) {
    const float centre[3] = {0, 0, 0}, radius = 1;
    spr_surfaces_def def = spr_surfaces_def_default();
    def.kind = SPR_SPHERES;
    def.parts = &(spr_part){
        .primitive_count = 1,
        .vertices = {.data = centre, .count = 1, .format = SPR_FLOAT32, .components = 3},
        .radii = {.data = &radius},
    };
    def.part_count = 1;
    spr_geometry *ball;
    MUST(spr_geometry_create_surfaces(device, &def, &ball, &error));
    return ball;
}

int main(void) {
    spr_device *device;
    const spr_device_def any_device = spr_device_def_default();
    MUST(spr_device_create(&any_device, &device, &error));

    spr_scene *scene;
    MUST(spr_scene_create(device, &scene, &error));
    spr_geometry *geometries[] = {build_ring(device), build_ball(device)};
    for (int i = 0; i < 2; i++) {
        spr_instance_def instance = spr_instance_def_default();
        instance.geometry = geometries[i];
        MUST(spr_scene_add(scene, &instance, NULL, &error));
        spr_geometry_release(geometries[i]); /* the scene keeps it alive */
    }
    MUST(spr_scene_commit(scene, &error));

    spr_camera camera = spr_camera_default();
    const spr_view view = {.eye = {0, -6, 2.5}, .target = {0, 0, 0}, .up = {0, 0, 1}, .fov = 35};
    MUST(spr_camera_look_at(&camera, &view, WIDTH, HEIGHT, &error));

    static float rgba[HEIGHT][WIDTH][4], distance[HEIGHT][WIDTH];
    spr_render_def frame = spr_render_def_default();
    frame.rgba = &rgba[0][0][0];
    frame.distance = &distance[0][0];
    MUST(spr_render(scene, &camera, &frame, &error));
    const spr_image image = {WIDTH, HEIGHT, SPR_PIXEL_RGBA, rgba, false};
    MUST(spr_image_save("first_picture.png", &image, &error));

    EXPECT_NEAR(distance[HEIGHT / 2][WIDTH / 2], 6.5f - 1); /* the ball */
    EXPECT(rgba[HEIGHT / 2][WIDTH / 7][3] > 0.5f);          /* the ring */
    EXPECT(rgba[0][0][3] == 0);
    spr_scene_release(scene);
    spr_device_release(device);
    return 0;
}
