/* Batches of rays against surfaces, on the GPU: a thread for each ray. */
#include "cuda/ray_order.h"
#include "render/surface_rays.h"

enum { SURFACE_WARPS = 2 };

template <bool plain>
static __global__ void __launch_bounds__(32 * SURFACE_WARPS, plain ? 14 : 8)
    intersect_rays(const __grid_constant__ spr_query_scene scene,
                   const __grid_constant__ surface_job job, const uint32_t *order) {
    if (item_index() >= job.rays.count) return;
    const size_t index = order ? order[item_index()] : item_index();
    const spr_ray given = surface_job_ray(&job, index);
    surface_ray r;
    spr_stack stack;
    if (surface_ray_begin(&r, &scene, &given, job.rays.mask, index))
        surface_ray_run(&r, &stack, &scene, &job, plain);
    surface_ray_store(&r, &scene, &job, plain);
}

spr_status gpu_intersect(void *state, const scene_view *scene, const surface_job *job,
                         spr_call *progress, spr_error *error) {
    gpu_call call = gpu_begin((const gpu *)state);
    uint32_t *order = gpu_order_rays(&call, &job->rays);
    const void *kernel = surface_job_is_plain(&scene->surfaces, job)
                             ? (const void *)intersect_rays<true>
                             : (const void *)intersect_rays<false>;
    void *arguments[] = {(void *)&scene->surfaces, (void *)job, &order};
    gpu_launch(&call, kernel, blocks_for(job->rays.count) * (ITEM_WARPS / SURFACE_WARPS),
               SURFACE_WARPS, 0, arguments);
    gpu_free(&call, order);
    gpu_check(&call, cudaStreamSynchronize(call.device->stream));
    SPR_TRY(gpu_end(&call, error));
    return gpu_report(progress, 1, error);
}
