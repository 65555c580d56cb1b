/* The CPU's builder, which is compiled once for each instruction set. */
#ifndef SPR_CPU_BUILDING_H
#define SPR_CPU_BUILDING_H

#include "cpu/kernels.h"
#include "device/builder.h"

extern const spr_builder spr_cpu_builder_avx512, spr_cpu_builder_avx2, spr_cpu_builder_portable;

size_t FOR_THIS_ISA(cpu_top_down_bytes)(size_t count);
spr_status FOR_THIS_ISA(cpu_top_down)(const workshop *shop, const top_down_job *job,
                                      subtree *whole);

#endif
