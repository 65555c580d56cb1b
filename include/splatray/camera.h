/* Cameras. Include <splatray/splatray.h>. */
#ifndef SPLATRAY_CAMERA_H
#define SPLATRAY_CAMERA_H

#include <splatray/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a pixel becomes a ray. (u, v) is its offset from (cx, cy) in units of (fx, fy), r is the
 * length of that, and (a, b) is what it was before distortion. docs/cameras.md has the formulas. */
typedef enum spr_lens {
    SPR_LENS_PINHOLE,         /* along (a, b, 1) */
    SPR_LENS_FISHEYE,         /* the length of (a, b) is the angle from the axis, up to pi */
    SPR_LENS_EQUIRECTANGULAR, /* u is the longitude, and -v the latitude */
    SPR_LENS_ORTHOGRAPHIC,    /* from (u, v, 0), along the axis */
    SPR_LENS_FISHEYE624,      /* a fisheye whose other terms act on the result of the radial ones */
    SPR_LENS_FOV,             /* shape[0] is omega */
    SPR_LENS_DIVISION,        /* shape[0] is k */
    SPR_LENS_EUCM,            /* shape[0] is alpha, and shape[1] beta */
    SPR_LENS_FTHETA,          /* `radial` is a polynomial, constant first, from the angle to r */
    SPR_LENS_FTHETA_INVERSE,  /* likewise, from r to the angle */
    SPR_LENS_COUNT,
} spr_lens;

/* All zero is none. With s = a^2 + b^2, the pinhole and the fisheyes scale (a, b) by
 * (1 + radial[0] s + radial[1] s^2 + ...) / (1 + rational[0] s + ...), as OpenCV does. */
typedef struct spr_distortion {
    float radial[6];
    float rational[3];
    float tangential[2]; /* OpenCV's p1 and p2 */
    float prism[4];      /* OpenCV's s1 to s4 */
    float shape[2];      /* see spr_lens; f-theta's skew: (u, v) = (a + [0] b, b + [1] a) */
} spr_distortion;

/* The order in which pixels are read. */
typedef enum spr_shutter {
    SPR_SHUTTER_GLOBAL,
    SPR_SHUTTER_TOP_TO_BOTTOM,
    SPR_SHUTTER_LEFT_TO_RIGHT,
    SPR_SHUTTER_BOTTOM_TO_TOP,
    SPR_SHUTTER_RIGHT_TO_LEFT,
} spr_shutter;

/* Camera space has x right, y down and z forward. Pixel (i, j) is sampled at (i + 0.5, j + 0.5)
 * from the top left corner. A pixel that the lens cannot see is transparent. */
typedef struct spr_camera {
    size_t size;
    spr_lens lens;
    int width, height;
    float fx, fy, cx, cy;   /* in pixels */
    spr_transform to_world; /* a rotation, and the eye */
    spr_distortion distortion;
    float max_angle; /* from the axis, in radians, past which the lens sees nothing; 0: no limit */
    /* A rolling shutter reads its first line at `to_world` and its last at `end_to_world`. In
     * between, the camera turns at one rate and its eye moves along a straight line. */
    spr_shutter shutter;
    spr_transform end_to_world;
} spr_camera;

static inline spr_camera spr_camera_default(void) {
    spr_camera camera;
    memset(&camera, 0, sizeof camera);
    camera.size = sizeof camera;
    camera.to_world = camera.end_to_world = spr_transform_identity();
    return camera;
}

/* Tells what is wrong with a camera, if anything. */
SPR_API spr_status spr_camera_check(const spr_camera *camera, spr_error *error);

/* Changes the number of pixels, and keeps what the frame shows. */
SPR_API spr_status spr_camera_resize(spr_camera *camera, int width, int height, spr_error *error);

/* Writes the world-space rays through `count` points (x, y) of the frame. A direction has length
 * 1, or is zero where the lens sees nothing. */
SPR_API spr_status spr_camera_rays(const spr_camera *camera, size_t count, const float *points,
                                   float *origins, float *directions, spr_error *error);

typedef struct spr_view {
    double eye[3], target[3], up[3];
    double fov; /* vertical, in degrees */
} spr_view;

/* Sets the pose, the size and a centred projection of a camera that came from its default, and is
 * a pinhole, a fisheye, equirectangular or orthographic. The third sees all around whatever the
 * `fov`. The last frames what a pinhole would at the target. */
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
