/* Custom primitives on the CPU: flat discs with holes in them.
 *
 * A disc is given to the builder as a box. Its intersection function finds the disc itself beside
 * the box, a table of hole sizes in a shared buffer, and the test for a hole in a callable. */
#include "example.h"

enum { DISC_FUNCTION = 0, HOLE_CALLABLE = 0, HOLE_RADII_BUFFER = 0 };

typedef struct {
    float centre[3], radius; /* it faces +z */
    int style;               /* an index into the shared buffer */
} disc;

typedef struct {
    int style;
    float radius;
    bool is_in_hole;
} hole_question;

static void test_hole(const spr_invocation *call, void *arguments) {
    const float *hole_radii = call->table->buffers[HOLE_RADII_BUFFER];
    hole_question *question = arguments;
    question->is_in_hole = question->radius < hole_radii[question->style];
}

static bool intersect_disc(const spr_invocation *call, spr_surface_hit *candidate) {
    const disc *d = candidate->data;
    const spr_ray *ray = &call->local_ray;
    const float t = (d->centre[2] - ray->origin[2]) / ray->direction[2];
    if (!(t > ray->tmin && t < ray->tmax)) return false;

    hole_question question = {
        .style = d->style,
        .radius = hypotf(ray->origin[0] + t * ray->direction[0] - d->centre[0],
                         ray->origin[1] + t * ray->direction[1] - d->centre[1]),
    };
    call->table->callables[HOLE_CALLABLE](call, &question);
    candidate->t = t;
    candidate->u = question.radius / d->radius;
    candidate->normal[0] = candidate->normal[1] = 0, candidate->normal[2] = 1;
    return question.radius < d->radius && !question.is_in_hole;
}

static void add_discs(world w) {
    const disc discs[2] = {{{0, 0, 2}, 1, 1}, {{0, 0, 1}, 2, 0}};
    float boxes[2][2][3];
    for (int i = 0; i < 2; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const float reach = axis < 2 ? discs[i].radius : 0;
            boxes[i][0][axis] = discs[i].centre[axis] - reach;
            boxes[i][1][axis] = discs[i].centre[axis] + reach;
        }
    }
    spr_surfaces_def surfaces = spr_surfaces_def_default();
    surfaces.kind = SPR_BOXES;
    surfaces.function = DISC_FUNCTION;
    surfaces.parts = &(spr_part){
        .primitive_count = 2,
        .vertices = {.data = boxes, .count = 4, .format = SPR_FLOAT32, .components = 3},
        .data = {.buffer = discs, .size = sizeof(disc)},
    };
    surfaces.part_count = 1;
    world_add(w, &surfaces, 0);
}

static spr_surface_hit look_down(const spr_scene *scene, float x, float y) {
    spr_surface_hit hit;
    spr_intersect_def def = spr_intersect_def_default();
    def.count = 1;
    def.origins.data = (const float[]){x, y, 5};
    def.directions.data = (const float[]){0, 0, -1};
    def.hits = &hit;
    MUST(spr_intersect(scene, &def, &error));
    return hit;
}

int main(void) {
    const world w = world_open(SPR_DEVICE_CPU);
    add_discs(w);
    float hole_radii[2] = {0.25f, 0.5f};
    const spr_function_table table = {
        .intersections[DISC_FUNCTION] = intersect_disc,
        .callables[HOLE_CALLABLE] = test_hole,
        .buffers[HOLE_RADII_BUFFER] = hole_radii,
    };
    MUST(spr_scene_set_functions(w.scene, &table, &error));
    MUST(spr_scene_commit(w.scene, &error));

    EXPECT_NEAR(look_down(w.scene, 0.75f, 0).t, 3);     /* the upper disc */
    EXPECT_NEAR(look_down(w.scene, 0.9f, 0.9f).t, 4);   /* past its rim, though inside its box */
    EXPECT_NEAR(look_down(w.scene, 0.4f, 0).u, 0.2f);   /* through its hole, to the lower one */
    EXPECT(look_down(w.scene, 0.1f, 0).instance == -1); /* through both holes */

    hole_radii[1] = 0; /* The buffer is shared, not copied, so this needs no commit. */
    EXPECT_NEAR(look_down(w.scene, 0.1f, 0).t, 3);
    world_close(w);
    return 0;
}
