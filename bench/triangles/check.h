/* Whether two tracers found the same hits. */
#ifndef SPLATRAY_BENCH_TRIANGLES_CHECK_H
#define SPLATRAY_BENCH_TRIANGLES_CHECK_H

#include "tracer.h"

size_t count_hits(const workload *work, bench_task task, const answer *answers);
size_t count_differences(const workload *work, bench_task task, const answer *answers,
                         const answer *reference);

#endif
