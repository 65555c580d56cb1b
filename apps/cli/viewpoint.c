#include "viewpoint.h"

#include "console.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double default_fov = 50, default_fisheye_fov = 180;
static const double widest_framing = 90; /* the view finder thinks in pinholes */

typedef struct {
    char text[3 * 32];
} numeral;

/* The fewest digits that read back as the same number. */
static numeral spell(double value) {
    numeral shortest;
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(shortest.text, sizeof shortest.text, "%.*g", digits, value);
        if (strtod(shortest.text, NULL) == value) break;
    }
    return shortest;
}

static numeral spell_vector(const double xyz[3]) {
    numeral list;
    snprintf(list.text, sizeof list.text, "%.30s,%.30s,%.30s", spell(xyz[0]).text,
             spell(xyz[1]).text, spell(xyz[2]).text);
    return list;
}

void viewpoint_print(const spr_view *view) {
    console_note("View: --eye %s --target %s --up %s --fov %s", spell_vector(view->eye).text,
                 spell_vector(view->target).text, spell_vector(view->up).text,
                 spell(view->fov).text);
}

/* Drops the digits that are worth under a thousandth of `scale`, for options short enough to read.
 */
static void round_vector(double xyz[3], double scale) {
    const int decimals = 3 - (int)floor(log10(scale));
    const double power = pow(10, abs(decimals));
    for (int axis = 0; axis < 3; axis++) {
        xyz[axis] =
            decimals > 0 ? round(xyz[axis] * power) / power : round(xyz[axis] / power) * power;
        if (xyz[axis] == 0) xyz[axis] = 0; /* not -0 */
    }
}

static double distance_between(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void apply_options(const cli_options *options, spr_view *view) {
    if (options->eye.given) memcpy(view->eye, options->eye.xyz, sizeof view->eye);
    if (options->target.given) memcpy(view->target, options->target.xyz, sizeof view->target);
    if (options->up.given) memcpy(view->up, options->up.xyz, sizeof view->up);
    if (options->lens == LENS_FISHEYE) view->fov = default_fisheye_fov;
    if (options->fov > 0) view->fov = options->fov;
}

spr_transform viewpoint_turn(spr_transform pose, const spr_view *view, const double pivot[3],
                             double degrees) {
    const double length = distance_between(view->up, (double[3]){0}), angle = degrees * M_PI / 180;
    const double axis[3] = {view->up[0] / length, view->up[1] / length, view->up[2] / length};
    for (int column = 0; column < 4; column++) {
        const double *centre = column == 3 ? pivot : (const double[3]){0};
        double v[3], along = 0;
        for (int i = 0; i < 3; i++) along += axis[i] * (v[i] = pose.m[i][column] - centre[i]);
        for (int i = 0; i < 3; i++) {
            const double across =
                axis[(i + 1) % 3] * v[(i + 2) % 3] - axis[(i + 2) % 3] * v[(i + 1) % 3];
            pose.m[i][column] = (float)(centre[i] + v[i] * cos(angle) + across * sin(angle) +
                                        axis[i] * along * (1 - cos(angle)));
        }
    }
    return pose;
}

/* The view is the pose at which the readout starts. */
static void roll_shutter(const cli_options *options, const spr_view *view, spr_camera *camera) {
    camera->shutter = (spr_shutter)options->shutter;
    camera->end_to_world = camera->to_world;
    if (options->turn != 0)
        camera->end_to_world =
            viewpoint_turn(camera->to_world, view, view->eye, options->turn * options->readout);
    for (int i = 0; i < 3; i++)
        camera->end_to_world.m[i][3] =
            (float)(view->eye[i] + options->velocity.xyz[i] * options->readout);
}

static spr_status look(const cli_options *options, const spr_view *view, spr_camera *camera,
                       spr_error *error) {
    static const spr_lens lenses[] = {[LENS_PINHOLE] = SPR_LENS_PINHOLE,
                                      [LENS_FISHEYE] = SPR_LENS_FISHEYE,
                                      [LENS_EQUIRECT] = SPR_LENS_EQUIRECTANGULAR,
                                      [LENS_ORTHO] = SPR_LENS_ORTHOGRAPHIC};
    *camera = spr_camera_default();
    camera->lens = lenses[options->lens];
    SPR_TRY(spr_camera_look_at(camera, view, options->size.width, options->size.height, error));
    roll_shutter(options, view, camera);
    return SPR_OK;
}

/* Looking straight along an up that the user did not choose is no fault: another axis serves. */
static spr_status aim(const cli_options *options, spr_view *view, spr_camera *camera,
                      spr_error *error) {
    apply_options(options, view);
    if (!options->up.given && look(options, view, camera, NULL) != SPR_OK) {
        const bool along_z = fabs(view->up[2]) > 0.5;
        memcpy(view->up, (double[3]){0, along_z, !along_z}, sizeof view->up);
    }
    return look(options, view, camera, error);
}

spr_status viewpoint_complete(const cli_options *options, spr_view view, spr_camera *camera,
                              spr_error *error) {
    return aim(options, &view, camera, error);
}

spr_status viewpoint_check(const cli_options *options, spr_error *error) {
    cli_options stated = *options;
    if (!options->eye.given || !options->target.given)
        stated.eye.given = stated.target.given = stated.up.given = false;
    spr_view view = {.target = {1, 0, 0}, .up = {0, 0, 1}, .fov = default_fov};
    spr_camera camera;
    return aim(&stated, &view, &camera, error);
}

static spr_status find_view(const cli_stage *stage, const cli_options *options, spr_view *view,
                            spr_error *error) {
    /* The library frames for a picture of 3:2 or wider. A narrower one must look from farther. */
    const double fov = view->fov, breadth = options->size.width / (1.5 * options->size.height);
    if (options->lens == LENS_FISHEYE || options->lens == LENS_EQUIRECT) view->fov = widest_framing;
    if (breadth < 1) view->fov = atan(breadth * tan(view->fov * M_PI / 360)) * 360 / M_PI;
    SPR_TRY(
        spr_scene_find_view(stage->scene, options->up.given || stage->up_is_stated, view, error));
    view->fov = fov;

    const double distance = distance_between(view->eye, view->target);
    round_vector(view->eye, distance);
    round_vector(view->target, distance);
    round_vector(view->up, 1);
    return SPR_OK;
}

spr_status viewpoint_find(const cli_stage *stage, const cli_options *options, spr_view *view,
                          spr_camera *camera, spr_error *error) {
    *view = (spr_view){.fov = default_fov};
    memcpy(view->up, stage->up, sizeof view->up);
    apply_options(options, view);
    if (options->eye.given && options->target.given && options->up.given)
        return look(options, view, camera, error);

    SPR_TRY(find_view(stage, options, view, error));
    SPR_TRY(aim(options, view, camera, error));
    viewpoint_print(view);
    return SPR_OK;
}
