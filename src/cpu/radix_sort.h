/* Sorts pairs from the highest digit down, which stops as soon as long keys differ. */
#ifndef SPR_CPU_RADIX_SORT_H
#define SPR_CPU_RADIX_SORT_H

#include "accel/job.h"
#include "base/pool.h"

void radix_sort(spr_pool *pool, const sort_job *job, int32_t count);

#endif
