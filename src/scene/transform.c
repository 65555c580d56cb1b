#include "scene/transform.h"

mat3 transform_linear_part(const spr_transform *t) {
    return (mat3){vec3_load(t->m[0]), vec3_load(t->m[1]), vec3_load(t->m[2])};
}

vec3 transform_position(const spr_transform *t) {
    return (vec3){t->m[0][3], t->m[1][3], t->m[2][3]};
}

static double cofactor(const spr_transform *t, int row, int column) {
    const int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return (double)t->m[r1][c1] * t->m[r2][c2] - (double)t->m[r1][c2] * t->m[r2][c1];
}

bool transform_place(const spr_transform *t, placed_set *placed) {
    double determinant = 0, terms = 0;
    for (int column = 0; column < 3; column++) {
        determinant += t->m[0][column] * cofactor(t, 0, column);
        terms += fabs(t->m[0][column] * cofactor(t, 0, column));
    }
    /* Also when it is singular but for the rounding of its floats. */
    if (!(fabs(determinant) > terms * FLT_EPSILON)) return false;

    spr_transform inverse = {{{0}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            inverse.m[row][column] = (float)(cofactor(t, column, row) / determinant);
    placed->to_world = transform_linear_part(t);
    placed->to_local = transform_linear_part(&inverse);
    placed->position = transform_position(t);
    placed->filter_scale = (float)(1 / cbrt(fabs(determinant)));
    return vec3_is_finite(placed->position) && vec3_is_finite(placed->to_local.x) &&
           vec3_is_finite(placed->to_local.y) && vec3_is_finite(placed->to_local.z);
}

spr_box transform_box(const placed_set *placed, spr_box box) {
    if (box.min[0] > box.max[0]) return box;
    const vec3 rows[3] = {placed->to_world.x, placed->to_world.y, placed->to_world.z};
    const float position[3] = {placed->position.x, placed->position.y, placed->position.z};
    spr_box result;
    for (int axis = 0; axis < 3; axis++) {
        const double row[3] = {rows[axis].x, rows[axis].y, rows[axis].z};
        double low = position[axis], high = position[axis];
        for (int i = 0; i < 3; i++) {
            low += row[i] * (row[i] > 0 ? box.min[i] : box.max[i]);
            high += row[i] * (row[i] > 0 ? box.max[i] : box.min[i]);
        }
        result.min[axis] = (float)fmin(fmax(low, -FLT_MAX), FLT_MAX);
        result.max[axis] = (float)fmin(fmax(high, -FLT_MAX), FLT_MAX);
    }
    return result;
}
