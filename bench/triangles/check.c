#include "check.h"

size_t count_hits(const workload *work, bench_task task, const answer *answers) {
    size_t hits = 0;
    for (size_t i = 0; i < workload_size(work, task); i++) hits += isfinite(answers[i].t);
    return hits;
}

static bool lies_in_its_triangles_box(const bench_mesh *mesh, const spr_ray *ray, answer hit,
                                      float slack) {
    if ((size_t)hit.primitive >= mesh->triangle_count) return false;
    const uint32_t *corners = mesh->triangles[hit.primitive];
    for (int axis = 0; axis < 3; axis++) {
        const float a = mesh->vertices[corners[0]][axis], b = mesh->vertices[corners[1]][axis],
                    c = mesh->vertices[corners[2]][axis];
        const float at = ray->origin[axis] + hit.t * ray->direction[axis];
        if (at < fminf(a, fminf(b, c)) - slack || at > fmaxf(a, fmaxf(b, c)) + slack) return false;
    }
    return true;
}

/* On a shared edge, or where triangles coincide, either primitive is right. */
static bool agree(const workload *work, bench_task task, size_t index, answer got, answer wanted) {
    if (task == TASK_ANY || isinf(got.t) || isinf(wanted.t))
        return !isinf(got.t) == !isinf(wanted.t);
    const spr_ray ray = workload_ray(work, task, index);
    const float length = length_of(ray.direction);
    const float slack = 1e-4f * (wanted.t * length + length_of(ray.origin));
    return fabsf(got.t - wanted.t) * length <= slack &&
           (got.primitive == wanted.primitive ||
            lies_in_its_triangles_box(work->mesh, &ray, got, slack));
}

size_t count_differences(const workload *work, bench_task task, const answer *answers,
                         const answer *reference) {
    size_t differences = 0;
    for (size_t i = 0; i < workload_size(work, task); i++)
        differences += !agree(work, task, i, answers[i], reference[i]);
    return differences;
}
