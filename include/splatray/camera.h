/* Cameras. Include <splatray/splatray.h>. */
#ifndef SPLATRAY_CAMERA_H
#define SPLATRAY_CAMERA_H

#include <splatray/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spr_lens { SPR_LENS_PINHOLE } spr_lens;

/* Camera space has x right, y down and z forward. Pixel (i, j) is sampled at (i + 0.5, j + 0.5)
 * from the top left corner. */
typedef struct spr_camera {
    size_t size;
    spr_lens lens;
    int width, height;
    float fx, fy, cx, cy;   /* in pixels */
    spr_transform to_world; /* a rotation, and the eye */
} spr_camera;

static inline spr_camera spr_camera_default(void) {
    spr_camera camera;
    memset(&camera, 0, sizeof camera);
    camera.size = sizeof camera;
    camera.to_world = spr_transform_identity();
    return camera;
}

typedef struct spr_view {
    double eye[3], target[3], up[3];
    double fov; /* vertical, in degrees */
} spr_view;

/* Sets the pose, the size and a centred projection of a camera that came from its default. */
SPR_API spr_status spr_camera_look_at(spr_camera *camera, const spr_view *view, int width,
                                      int height, spr_error *error);

/* Finds a view that shows a committed scene well. `view->up` comes in as the file format's usual
 * up, and is kept if `up_is_known`. `view->fov` is kept. Objects are framed for a picture
 * of 3:2 or wider. */
SPR_API spr_status spr_scene_find_view(const spr_scene *scene, bool up_is_known, spr_view *view,
                                       spr_error *error);

#ifdef __cplusplus
}
#endif

#endif
