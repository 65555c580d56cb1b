/* The order in which the GPU traces a batch. */
#ifndef SPR_CUDA_RAY_ORDER_H
#define SPR_CUDA_RAY_ORDER_H

#include "cuda/gpu.h"

/* The rays' indices, sorted by their codes, for the caller to free. NULL for a batch too small to
 * gain by it. */
uint32_t *gpu_order_rays(gpu_call *call, const ray_job *job);

#endif
