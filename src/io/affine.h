/* Transforms in doubles, for those that files nest inside one another. */
#ifndef SPLATRAY_IO_AFFINE_H
#define SPLATRAY_IO_AFFINE_H

#include <splatray/splatray.h>

#include <math.h>

/* Row-major, as spr_transform. Where only a 3 x 3 matrix is meant, the last column is zero. */
typedef struct spr_affine {
    double m[3][4];
} spr_affine;

static inline spr_affine spr_affine_identity(void) {
    return (spr_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

static inline spr_affine spr_affine_widen(const spr_transform *transform) {
    spr_affine wide;
    for (int i = 0; i < 12; i++) wide.m[i / 4][i % 4] = transform->m[i / 4][i % 4];
    return wide;
}

/* Rounds `exact` too, and tells whether floats can hold it. */
static inline bool spr_affine_round(spr_affine *exact, spr_transform *rounded) {
    bool is_finite = true;
    for (int i = 0; i < 12; i++) {
        rounded->m[i / 4][i % 4] = (float)exact->m[i / 4][i % 4];
        is_finite &= !!isfinite(rounded->m[i / 4][i % 4]);
    }
    *exact = spr_affine_widen(rounded);
    return is_finite;
}

/* `inner` applies first. */
static inline spr_affine spr_affine_compose(spr_affine outer, spr_affine inner) {
    spr_affine both;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            both.m[row][column] = column == 3 ? outer.m[row][3] : 0;
            for (int k = 0; k < 3; k++) both.m[row][column] += outer.m[row][k] * inner.m[k][column];
        }
    }
    return both;
}

static inline double spr_affine_determinant(const spr_affine *a) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        sum += a->m[0][i] * (a->m[1][j] * a->m[2][k] - a->m[1][k] * a->m[2][j]);
    }
    return sum;
}

/* Whether it squashes space flat, as a scale of zero does even after turns have added rounding. */
static inline bool spr_affine_is_flat(const spr_affine *a) {
    double most = 1;
    for (int i = 0; i < 3; i++) most *= fabs(a->m[0][i]) + fabs(a->m[1][i]) + fabs(a->m[2][i]);
    return fabs(spr_affine_determinant(a)) <= 1e-14 * most;
}

/* Scales, then turns by the quaternion w x y z, which may have any length but zero. */
static inline spr_affine spr_affine_from_parts(const double quaternion[4], const double scale[3]) {
    const double w = quaternion[0], x = quaternion[1], y = quaternion[2], z = quaternion[3];
    const double s = 2 / (w * w + x * x + y * y + z * z);
    spr_affine a = {{{1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y), 0},
                     {s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x), 0},
                     {s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y), 0}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) a.m[row][column] *= scale[column];
    return a;
}

#endif
