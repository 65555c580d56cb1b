#include "scene/camera.h"

#include "base/host.h"
#include "scene/transform.h"

static spr_status check_size(int width, int height, spr_error *error) {
    if (width < 1 || height < 1)
        return spr_fail(error, SPR_BAD_ARGUMENT, "size: %dx%d has no pixels", width, height);
    if (width > SPR_MAX_IMAGE_SIDE || height > SPR_MAX_IMAGE_SIDE ||
        (int64_t)width * height > SPR_MAX_PIXELS)
        return spr_fail(error, SPR_OVER_LIMIT,
                        "size: %dx%d is past the limit of %d a side and %d in all", width, height,
                        SPR_MAX_IMAGE_SIDE, SPR_MAX_PIXELS);
    return SPR_OK;
}

/* False if it has no direction. */
static bool normalise(double v[3]) {
    const double length = hypot(v[0], hypot(v[1], v[2]));
    for (int i = 0; i < 3; i++) v[i] /= length;
    return length > 0 && isfinite(length);
}

static void cross(const double a[3], const double b[3], double result[3]) {
    for (int i = 0; i < 3; i++)
        result[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

spr_status spr_camera_look_at(spr_camera *camera, const spr_view *view, int width, int height,
                              spr_error *error) {
    SPR_REQUIRE(camera, error);
    SPR_REQUIRE(view, error);
    SPR_TRY(check_size(width, height, error));
    if (!(view->fov > 0 && view->fov < 180))
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "fov: a pinhole sees more than 0 and less than 180 degrees");

    double forward[3], up[3], right[3], down[3];
    for (int i = 0; i < 3; i++) forward[i] = view->target[i] - view->eye[i], up[i] = view->up[i];
    if (!normalise(forward))
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "eye and target must be two different, finite points");
    if (!normalise(up)) return spr_fail(error, SPR_BAD_ARGUMENT, "up: it has no direction");
    cross(forward, up, right);
    if (hypot(right[0], hypot(right[1], right[2])) < 1e-9)
        return spr_fail(error, SPR_BAD_ARGUMENT, "up: it lies along the line from eye to target");
    normalise(right);
    cross(forward, right, down);

    for (int i = 0; i < 3; i++) {
        const float row[4] = {(float)right[i], (float)down[i], (float)forward[i],
                              (float)view->eye[i]};
        memcpy(camera->to_world.m[i], row, sizeof row);
    }
    camera->width = width;
    camera->height = height;
    camera->fx = camera->fy = (float)(height / 2.0 / tan(view->fov * M_PI / 360));
    camera->cx = (float)width / 2;
    camera->cy = (float)height / 2;
    return SPR_OK;
}

static bool is_orthonormal(const mat3 *m) {
    const vec3 rows[3] = {m->x, m->y, m->z};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++)
            if (!(fabsf(vec3_dot(rows[i], rows[j]) - (float)(i == j)) < 2e-3f)) return false;
    return true;
}

spr_status spr_camera_to_lens(const spr_camera *camera, lens *result, spr_error *error) {
    spr_camera c = spr_camera_default();
    SPR_TRY(spr_read_def(&c, camera, "spr_camera", error));
    if (c.lens != SPR_LENS_PINHOLE)
        return spr_fail(error, SPR_BAD_ARGUMENT, "camera.lens: %d is not a lens", (int)c.lens);
    SPR_TRY(check_size(c.width, c.height, error));
    if (!(c.fx > 0 && c.fy > 0 && isfinite(c.fx * c.fy) && isfinite(c.cx) && isfinite(c.cy)))
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "camera: fx and fy must be positive, and cx and cy finite");
    *result = (lens){c.lens,
                     c.width,
                     c.height,
                     c.fx,
                     c.fy,
                     c.cx,
                     c.cy,
                     transform_linear_part(&c.to_world),
                     transform_position(&c.to_world)};
    if (!is_orthonormal(&result->to_world) || !vec3_is_finite(result->eye))
        return spr_fail(error, SPR_BAD_ARGUMENT,
                        "camera.to_world: it must be a rotation and a finite eye");
    return SPR_OK;
}
