/* Finds a view of a scene that nobody has aimed a camera at.
 *
 * A sample of the centres tells which way is up, and whether the scene is an object to look at or
 * a place to stand in. Candidate views are then traced as thumbnails, and the richest one wins.
 * An object is framed for a picture that is at least half as wide again as it is tall.
 * Surfaces with no splats beside them are judged also by which way they face. */
#include "scene/surface_survey.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_SAMPLES = 1 << 15,
    THUMBNAIL_WIDTH = 36,
    THUMBNAIL_HEIGHT = 24,
    THUMBNAIL_RAYS = THUMBNAIL_WIDTH * THUMBNAIL_HEIGHT,
    HEADINGS = 12,
    GRID_SIDE = 5,
    SPOTS = GRID_SIDE * GRID_SIDE,
    LEVEL_RAYS = 32,
};

static const double degree = M_PI / 180;

/* In upright coordinates: x and y are level, and z is up. */
typedef struct {
    double xyz[3];
} point;

typedef struct {
    point eye, target;
} pose;

typedef struct {
    const spr_scene *scene;
    spr_view *view;
    double axes[3][3]; /* the upright axes, in the world */
    size_t samples;
    double
        strays; /* the share of them, at each end of each axis, that need not be in the picture */
    float centres[MAX_SAMPLES][3];
    point upright[MAX_SAMPLES];
    double sorted[3][MAX_SAMPLES]; /* each upright axis on its own */
    float rays[THUMBNAIL_RAYS][6];
    spr_hit hits[THUMBNAIL_RAYS];
    surface_survey survey;
    pose best;
    double best_score;
} finder;

/* ---- Upright coordinates ---- */

static double length_of(const double v[3]) { return hypot(hypot(v[0], v[1]), v[2]); }

static double dot(point a, point b) {
    return a.xyz[0] * b.xyz[0] + a.xyz[1] * b.xyz[1] + a.xyz[2] * b.xyz[2];
}

static point step(point start, point direction, double distance) {
    for (int axis = 0; axis < 3; axis++) start.xyz[axis] += distance * direction.xyz[axis];
    return start;
}

static point minus(point a, point b) { return step(a, b, -1); }

static point direction_of(double heading, double pitch) {
    return (point){{cos(pitch) * cos(heading), cos(pitch) * sin(heading), sin(pitch)}};
}

static point to_upright(const finder *find, const float world[3]) {
    point upright = {{0}};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) upright.xyz[i] += find->axes[i][j] * world[j];
    return upright;
}

static void to_world(const finder *find, point upright, double world[3]) {
    for (int j = 0; j < 3; j++) {
        world[j] = 0;
        for (int i = 0; i < 3; i++) world[j] += find->axes[i][j] * upright.xyz[i];
    }
}

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void set_up(finder *find, const double up[3]) {
    double *x = find->axes[0], *y = find->axes[1], *z = find->axes[2];
    const double length = length_of(up);
    for (int i = 0; i < 3; i++) z[i] = up[i] / length;
    const int across = fabs(z[0]) < 0.9 ? 0 : 1;
    for (int i = 0; i < 3; i++)
        x[i] = ((i == across) - z[across] * z[i]) / sqrt(1 - z[across] * z[across]);
    for (int i = 0; i < 3; i++)
        y[i] = z[(i + 1) % 3] * x[(i + 2) % 3] - z[(i + 2) % 3] * x[(i + 1) % 3];

    for (size_t i = 0; i < find->samples; i++) {
        find->upright[i] = to_upright(find, find->centres[i]);
        for (int axis = 0; axis < 3; axis++) find->sorted[axis][i] = find->upright[i].xyz[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        qsort(find->sorted[axis], find->samples, sizeof(double), compare_doubles);
}

/* ---- The shape of the scene ---- */

static bool has_surfaces(const finder *find) {
    return find->scene->surfaces.extent.min[0] <= find->scene->surfaces.extent.max[0];
}

static point quantile(const finder *find, double share) {
    const size_t rank = (size_t)lround(share * (double)(find->samples - 1));
    return (point){{find->sorted[0][rank], find->sorted[1][rank], find->sorted[2][rank]}};
}

/* The sides of the box that leaves out `tail` of the centres at each end of each axis. */
static point spread(const finder *find, double tail) {
    return minus(quantile(find, 1 - tail), quantile(find, tail));
}

static double diagonal(const finder *find, double tail) {
    const point sides = spread(find, tail);
    return length_of(sides.xyz);
}

/* How far the splats reach past their centres, on the tighter side of the loosest axis. */
static double overhang(const finder *find) {
    const spr_scene_info *info = spr_scene_get_info(find->scene);
    double most = 0;
    for (int axis = 0; axis < 3; axis++)
        most = fmax(most, fminf(info->bounds.min[axis] - info->extent.min[axis],
                                info->extent.max[axis] - info->bounds.max[axis]));
    return most;
}

/* Whether the centres say little about the size of what there is to see. */
static bool splats_dwarf_their_spread(const finder *find) {
    return diagonal(find, 0.05) == 0 || overhang(find) > diagonal(find, 0.001) / 2;
}

/* Surveys and site scans are z-up whatever their format's habit, and are much wider than tall. */
static bool lies_flat_in_z(finder *find) {
    set_up(find, (const double[3]){0, 0, 1});
    const point sides = spread(find, find->strays > 0 ? 0.25 : 0);
    return sides.xyz[2] < fmin(sides.xyz[0], sides.xyz[1]) / (find->strays > 0 ? 2 : 3);
}

static void choose_up(finder *find, bool up_is_known) {
    if (find->samples && !up_is_known && lies_flat_in_z(find))
        memcpy(find->view->up, find->axes[2], sizeof find->view->up);
    else
        set_up(find, find->view->up);
}

/* ---- Judging a view ---- */

static void set_ray(finder *find, int index, const double origin[3], const double direction[3]) {
    for (int axis = 0; axis < 3; axis++) {
        find->rays[index][axis] = (float)origin[axis];
        find->rays[index][3 + axis] = (float)direction[axis];
    }
}

static spr_status trace_rays(finder *find, size_t count, spr_error *error) {
    spr_trace_def def = spr_trace_def_default();
    def.count = count;
    def.origins = (spr_array){&find->rays[0][0], sizeof find->rays[0]};
    def.directions = (spr_array){&find->rays[0][3], sizeof find->rays[0]};
    def.hits = find->hits;
    return spr_trace(find->scene, &def, error);
}

static void set_view(finder *find, pose at) {
    to_world(find, at.eye, find->view->eye);
    to_world(find, at.target, find->view->target);
}

static spr_status trace_thumbnail(finder *find, pose at, spr_error *error) {
    set_view(find, at);
    spr_camera camera = spr_camera_default();
    SPR_TRY(spr_camera_look_at(&camera, find->view, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, error));
    for (int i = 0; i < THUMBNAIL_RAYS; i++) {
        const int column = i % THUMBNAIL_WIDTH, row = i / THUMBNAIL_WIDTH;
        const double x = (column + 0.5 - camera.cx) / camera.fx;
        const double y = (row + 0.5 - camera.cy) / camera.fy;
        double direction[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *m = camera.to_world.m[axis];
            direction[axis] = m[0] * x + m[1] * y + m[2];
        }
        set_ray(find, i, find->view->eye, direction);
    }
    return trace_rays(find, THUMBNAIL_RAYS, error);
}

static double contrast(const spr_hit *a, const spr_hit *b) {
    double sum = 0;
    for (int c = 0; c < 3; c++) sum += fabsf(fminf(a->rgb[c], 1) - fminf(b->rgb[c], 1));
    return sum;
}

/* A good view of a place is full of detail, and has little that is closer than `near`. For an
 * object `near` is 0: its front is the side where detail is densest, which need not be the
 * broadest. */
static double score_thumbnail(const finder *find, double near) {
    double filled = 0, detail = 0;
    for (int i = 0; i < THUMBNAIL_RAYS; i++) {
        const spr_hit *hit = &find->hits[i];
        if (isinf(hit->t)) continue;
        filled += hit->t < near ? hit->t / near : 1;
        if (i % THUMBNAIL_WIDTH > 0 && !isinf(hit[-1].t)) detail += contrast(hit, hit - 1);
    }
    return near > 0 ? filled * (1 + detail) : detail / (1 + filled);
}

/* A capture is densest on its subject. This is the share of centres near the picture's middle. */
static double attention(const finder *find, pose at) {
    const point sight = minus(at.target, at.eye);
    const double least = pow(cos(find->view->fov * degree / 2), 2) * dot(sight, sight);
    size_t inside = 1;
    for (size_t i = 0; i < find->samples; i++) {
        const point offset = minus(find->upright[i], at.eye);
        const double ahead = dot(offset, sight);
        inside += ahead > 0 && ahead * ahead > least * dot(offset, offset);
    }
    return (double)inside / (double)find->samples;
}

/* What the last thumbnail shows of the surfaces, as shares of its pixels. */
typedef struct {
    double fronts, backs;
    double depth; /* the mean, of what is hit */
} glimpse;

static spr_status glimpse_surfaces(finder *find, glimpse *seen, spr_error *error) {
    surface_survey *survey = &find->survey;
    survey->count = THUMBNAIL_RAYS;
    for (int i = 0; i < THUMBNAIL_RAYS; i++) {
        memcpy(&survey->rays[i], find->rays[i], sizeof find->rays[i]);
        survey->rays[i].tmin = 0;
    }
    SPR_TRY(survey_cast(survey, error));
    *seen = (glimpse){0};
    int hits = 0;
    for (int i = 0; i < THUMBNAIL_RAYS; i++) {
        /* Splats may hide them. */
        if (isinf(survey->hits[i].t) || find->hits[i].t < 0.99f * survey->hits[i].t) continue;
        *(survey_met_front(survey, i) ? &seen->fronts : &seen->backs) += 1.0 / THUMBNAIL_RAYS;
        seen->depth += (survey->hits[i].t - seen->depth) / ++hits;
    }
    return SPR_OK;
}

static void nominate(finder *find, pose at, double score) {
    if (score <= find->best_score) return;
    find->best = at;
    find->best_score = score;
}

static spr_status consider(finder *find, pose at, double near, spr_error *error) {
    SPR_TRY(trace_thumbnail(find, at, error));
    double score = score_thumbnail(find, near) * (near > 0 ? sqrt(attention(find, at)) : 1);
    if (near > 0 && has_surfaces(find)) { /* Whoever puts a mesh in a place wants to see it. */
        glimpse seen;
        SPR_TRY(glimpse_surfaces(find, &seen, error));
        score *= 1 + 20 * sqrt(fmin(seen.fronts + seen.backs, 0.1));
    }
    nominate(find, at, score);
    return SPR_OK;
}

/* ---- Objects ---- */

/* Stays far enough off for floats to tell the eye from the target. */
static pose back_away(point target, point forward, double distance) {
    distance = fmax(distance, 1000 * FLT_EPSILON * length_of(target.xyz));
    return (pose){step(target, forward, distance > 0 ? -distance : -1), target};
}

static point middle_of(const finder *find, const spr_box *box) {
    float middle[3] = {0};
    for (int axis = 0; axis < 3 && box->min[axis] <= box->max[axis]; axis++)
        middle[axis] = box->min[axis] / 2 + box->max[axis] / 2;
    return to_upright(find, middle);
}

static double diagonal_of(const spr_box *box) {
    double sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = fmax((double)box->max[axis] - box->min[axis], 0);
    return length_of(sides);
}

static pose frame_extent(const finder *find) {
    const spr_box *extent = &spr_scene_get_info(find->scene)->extent;
    return back_away(middle_of(find, extent), direction_of(120 * degree, -25 * degree),
                     diagonal_of(extent) / sin(find->view->fov * degree / 2));
}

/* How far the centres reach along `direction`, strays apart. */
static double reach(const finder *find, point direction) {
    const point low = quantile(find, find->strays), high = quantile(find, 1 - find->strays);
    double most = -INFINITY;
    for (size_t i = 0; i < find->samples; i++) {
        const double *xyz = find->upright[i].xyz;
        bool stray = false;
        for (int axis = 0; axis < 3; axis++)
            stray |= xyz[axis] < low.xyz[axis] || xyz[axis] > high.xyz[axis];
        const double along = dot(find->upright[i], direction);
        if (!stray && along > most) most = along;
    }
    return most;
}

/* Slides the four sides of the picture's pyramid in until they touch the object. */
static pose frame_centres(const finder *find, double heading, double pitch) {
    const point forward = direction_of(heading, pitch), median = quantile(find, 0.5);
    const point across[2] = {direction_of(heading, pitch + M_PI / 2),
                             direction_of(heading + M_PI / 2, 0)};
    const double size = diagonal(find, find->strays);
    const double margin = size / 50 + fmin(overhang(find), size / cbrt((double)find->samples));
    double slope = tan(find->view->fov * degree / 2), distance = size / 2;
    point target = step((point){{0}}, forward, dot(median, forward));
    for (int axis = 0; axis < 2; axis++) {
        const point tilt = step((point){{0}}, forward, -slope);
        const double one = reach(find, step(tilt, across[axis], 1));
        const double other = reach(find, step(tilt, across[axis], -1));
        target = step(target, across[axis], (one - other) / 2);
        distance = fmax(distance, ((one + other) / 2 + margin) / slope + dot(median, forward));
        slope *= (double)THUMBNAIL_WIDTH / THUMBNAIL_HEIGHT;
    }
    return back_away(target, forward, distance);
}

/* The flatter it is, the more there is to see from above. */
static double pitch_for_object(const finder *find) {
    const double tallness = spread(find, 0.01).xyz[2] / diagonal(find, 0.01);
    return -fmax(20, 45 - 75 * tallness) * degree;
}

static spr_status look_at_object(finder *find, spr_error *error) {
    const double pitch = pitch_for_object(find);
    for (int i = 0; i < HEADINGS; i++) {
        const pose at = frame_centres(find, 2 * M_PI * (i + 0.5) / HEADINGS, pitch);
        SPR_TRY(consider(find, at, 0, error));
    }
    return SPR_OK;
}

/* ---- Places ---- */

/* The distance that three quarters of level rays reach. A miss counts as none: it is outside. */
static spr_status measure_room(finder *find, point spot, double *room, spr_error *error) {
    double origin[3], direction[3], distances[LEVEL_RAYS];
    to_world(find, spot, origin);
    for (int i = 0; i < LEVEL_RAYS; i++) {
        to_world(find, direction_of(2 * M_PI * i / LEVEL_RAYS, 0), direction);
        set_ray(find, i, origin, direction);
    }
    SPR_TRY(trace_rays(find, LEVEL_RAYS, error));
    for (int i = 0; i < LEVEL_RAYS; i++)
        distances[i] = isinf(find->hits[i].t) ? 0 : find->hits[i].t;
    qsort(distances, LEVEL_RAYS, sizeof *distances, compare_doubles);
    *room = distances[LEVEL_RAYS / 4];
    return SPR_OK;
}

/* A camera cannot look straight along its up. */
static bool is_steep(point sight) { return fabs(sight.xyz[2]) > 0.95 * length_of(sight.xyz); }

/* A point of a level grid about the median centre, as wide as the middle half of the centres. */
static point spot_at(const finder *find, int index) {
    const int cell[2] = {index % GRID_SIDE, index / GRID_SIDE};
    const point sides = spread(find, 0.25);
    point spot = quantile(find, 0.5);
    for (int axis = 0; axis < 2; axis++)
        spot.xyz[axis] += sides.xyz[axis] * (cell[axis] / (GRID_SIDE - 1.0) - 0.5);
    return spot;
}

/* Turns round in the roomiest spot. From each that is roomy enough it faces the median, and any
 * surfaces. */
static spr_status stand_in_place(finder *find, spr_error *error) {
    double rooms[SPOTS] = {0};
    int roomiest = 0;
    for (int i = 0; i < SPOTS; i++) {
        SPR_TRY(measure_room(find, spot_at(find, i), &rooms[i], error));
        if (rooms[i] > rooms[roomiest]) roomiest = i;
    }
    const double room = rooms[roomiest];
    /* Nothing surrounds any spot, so there is no inside to stand in. */
    if (room == 0) return look_at_object(find, error);

    const point eye = spot_at(find, roomiest);
    point subjects[2] = {quantile(find, 0.5)};
    if (has_surfaces(find)) subjects[1] = middle_of(find, &find->scene->surfaces.extent);
    for (int i = 0; i < HEADINGS; i++) {
        const point target = step(eye, direction_of(2 * M_PI * i / HEADINGS, 0), room);
        SPR_TRY(consider(find, (pose){eye, target}, room, error));
    }
    for (int i = 0; i < (has_surfaces(find) ? 2 : 1) * SPOTS; i++) {
        const pose at = {spot_at(find, i % SPOTS), subjects[i / SPOTS]};
        const point sight = minus(at.target, at.eye);
        if (rooms[i % SPOTS] > room / 2 && length_of(sight.xyz) > room / 10 && !is_steep(sight))
            SPR_TRY(consider(find, at, room, error));
    }
    return SPR_OK;
}

/* ---- Surfaces alone ---- */

/* Models face +z with y up, and -y with z up: towards a heading of 90 degrees. A view from beside
 * that wins, unless it shows little, or shows the backs of an open shell's faces. */
static spr_status look_at_model(finder *find, spr_error *error) {
    const double usual = 120 * degree;
    for (int i = 0; i < 2 * HEADINGS; i++) {
        const bool is_level = i >= HEADINGS;
        const double heading = 2 * M_PI * i / HEADINGS;
        const pose at = frame_centres(find, heading, is_level ? 0 : pitch_for_object(find));
        glimpse seen;
        SPR_TRY(trace_thumbnail(find, at, error));
        SPR_TRY(glimpse_surfaces(find, &seen, error));
        const double shown = sqrt(seen.fronts + seen.backs);
        const double frontal = seen.backs > 0 ? seen.fronts / (seen.fronts + seen.backs) : 1;
        const double habit = (1 + exp(4 * cos(heading - usual) - 4)) * (is_level ? 0.7 : 1);
        nominate(find, at, shown * (0.1 + pow(frontal, 3)) * habit);
    }
    return SPR_OK;
}

/* Takes the deepest and richest view that is walled in by the fronts of surfaces, if there is
 * any. The inside of a solid shows only backs. */
static spr_status stand_in_building(finder *find, spr_error *error) {
    const point low = quantile(find, 0), sides = spread(find, 0);
    const double least_depth = fmin(sides.xyz[0], sides.xyz[1]) / 3;
    for (int i = 0; i < SPOTS; i++) {
        const int cell[2] = {i % GRID_SIDE, i / GRID_SIDE};
        point eye = low, ahead = {{0}};
        for (int axis = 0; axis < 2; axis++) {
            const double share = 0.2 + 0.6 * cell[axis] / (GRID_SIDE - 1);
            eye.xyz[axis] += share * sides.xyz[axis];
            ahead.xyz[axis] = (0.5 - share) * sides.xyz[axis];
        }
        if (i == SPOTS / 2) continue;
        for (int level = 1; level <= 2; level++) {
            eye.xyz[2] = low.xyz[2] + 0.2 * level * sides.xyz[2];
            const pose at = {eye, step(eye, ahead, 1)};
            glimpse seen;
            SPR_TRY(trace_thumbnail(find, at, error));
            SPR_TRY(glimpse_surfaces(find, &seen, error));
            if (seen.fronts > 0.85 && seen.depth > least_depth)
                nominate(find, at, seen.depth * (0.01 + score_thumbnail(find, 0)));
        }
    }
    return SPR_OK;
}

static spr_status search_surfaces(finder *find, bool up_is_known, spr_error *error) {
    SPR_TRY(survey_outline(&find->survey, find->centres, &find->samples, error));
    find->strays = 0;
    choose_up(find, up_is_known);
    if (find->samples < SURVEY_RAYS || diagonal(find, 0.01) == 0) {
        find->best = frame_extent(find);
        return SPR_OK;
    }
    double openness;
    SPR_TRY(survey_openness(&find->survey, find->centres, &openness, error));
    if (openness < 0.1) SPR_TRY(stand_in_building(find, error));
    return find->best_score < 0 ? look_at_model(find, error) : SPR_OK;
}

/* ---- Choosing between them ---- */

/* Surfaces are framed with a captured object, unless they are scenery that dwarfs it. */
static spr_status take_in_surfaces(finder *find, spr_error *error) {
    const spr_box *box = &find->scene->surfaces.extent;
    const double size = diagonal(find, 0.001);
    double median[3];
    to_world(find, quantile(find, 0.5), median);
    bool is_among_them = true;
    for (int axis = 0; axis < 3; axis++)
        is_among_them &=
            median[axis] > box->min[axis] - size && median[axis] < box->max[axis] + size;
    if (is_among_them && diagonal_of(box) > 4 * size) return SPR_OK;
    SPR_TRY(survey_outline(&find->survey, find->centres, &find->samples, error));
    set_up(find, find->view->up);
    return SPR_OK;
}

static spr_status search_capture(finder *find, bool up_is_known, spr_error *error) {
    find->strays = 0.001;
    choose_up(find, up_is_known);
    if (find->samples == 0 || splats_dwarf_their_spread(find)) {
        find->best = frame_extent(find);
        return SPR_OK;
    }
    if (diagonal(find, 0.001) >= 2 * diagonal(find, 0.05)) return stand_in_place(find, error);
    if (has_surfaces(find)) SPR_TRY(take_in_surfaces(find, error));
    return look_at_object(find, error);
}

static spr_status search(finder *find, bool up_is_known, spr_error *error) {
    SPR_TRY(spr_scene_check_committed(find->scene, error));
    const size_t splats = find->scene->view.splat_count;
    const size_t room = has_surfaces(find) ? MAX_SAMPLES - MAX_OUTLINE : MAX_SAMPLES;
    find->samples = spr_scene_sample(find->scene, STAGE_SAMPLE_CENTRES, find->centres,
                                     splats < room ? splats : room);
    if (splats == 0 && has_surfaces(find))
        SPR_TRY(search_surfaces(find, up_is_known, error));
    else
        SPR_TRY(search_capture(find, up_is_known, error));
    set_view(find, find->best);
    return SPR_OK;
}

spr_status spr_scene_find_view(const spr_scene *scene, bool up_is_known, spr_view *view,
                               spr_error *error) {
    if (!scene || !view) return spr_fail(error, SPR_BAD_ARGUMENT, "scene or view is NULL");
    if (!isnormal(length_of(view->up)))
        return spr_fail(error, SPR_BAD_ARGUMENT, "up must be finite and not zero");
    if (!(view->fov > 0 && view->fov < 180))
        return spr_fail(error, SPR_BAD_ARGUMENT, "fov must be between 0 and 180 degrees");

    finder *find = malloc(sizeof *find);
    if (!find) return spr_fail(error, SPR_NO_MEMORY, "out of memory while finding a view");
    spr_view found = *view;
    find->scene = find->survey.scene = scene;
    find->view = &found;
    find->best_score = -1;
    const spr_status status = search(find, up_is_known, error);
    if (status == SPR_OK) *view = found;
    free(find);
    return status;
}
