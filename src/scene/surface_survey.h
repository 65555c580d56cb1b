/* What rays can tell of a scene's surfaces, for finding a view. A mesh's vertices say little of its
 * shape: a wall has four, and a door knob a thousand. */
#ifndef SPR_SCENE_SURFACE_SURVEY_H
#define SPR_SCENE_SURFACE_SURVEY_H

#include <splatray/splatray.h>

enum { SURVEY_RAYS = 8192 };

typedef struct surface_survey {
    const spr_scene *scene;
    size_t count;
    spr_ray rays[SURVEY_RAYS];
    spr_surface_hit hits[SURVEY_RAYS];
} surface_survey;

spr_status survey_cast(surface_survey *survey, spr_error *error);
/* Whether a ray of the last cast met the front of a surface. */
bool survey_met_front(const surface_survey *survey, size_t index);

/* Appends up to SURVEY_RAYS points, spread over the outside of the surfaces by area. */
spr_status survey_outside(surface_survey *survey, float (*points)[3], size_t *count,
                          spr_error *error);
/* The share of directions from the points, which lie on surfaces, that lead to open space. It is
 * a half for a convex object, and near zero for a room. */
spr_status survey_openness(surface_survey *survey, const float (*points)[3], size_t count,
                           double *openness, spr_error *error);

#endif
