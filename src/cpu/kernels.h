/* The part of the CPU device that is compiled once for each instruction set. */
#ifndef SPR_CPU_KERNELS_H
#define SPR_CPU_KERNELS_H

#include "device/backend.h"

typedef struct {
    spr_status (*render)(spr_host *host, const scene_view *scene, const frame_job *job,
                         spr_call *call, spr_error *error);
    spr_status (*trace)(spr_host *host, const scene_view *scene, const ray_job *job, spr_call *call,
                        spr_error *error);
} cpu_kernels;

#define CPU_DECLARE_KERNELS(isa)                                                                   \
    spr_status spr_cpu_render_##isa(spr_host *host, const scene_view *scene, const frame_job *job, \
                                    spr_call *call, spr_error *error);                             \
    spr_status spr_cpu_trace_##isa(spr_host *host, const scene_view *scene, const ray_job *job,    \
                                   spr_call *call, spr_error *error)

CPU_DECLARE_KERNELS(avx512);
CPU_DECLARE_KERNELS(avx2);
CPU_DECLARE_KERNELS(portable);

#if defined(SPR_LANES_AVX512)
#define FOR_THIS_ISA(name) name##_avx512
#elif defined(SPR_LANES_AVX2)
#define FOR_THIS_ISA(name) name##_avx2
#else
#define FOR_THIS_ISA(name) name##_portable
#endif

#endif
